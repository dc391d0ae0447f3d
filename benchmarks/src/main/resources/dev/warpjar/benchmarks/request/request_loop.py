"""Answers a line "elements requests" with nanoseconds. Inputs and checks are those of Caller.java."""
import itertools
import sys
from time import perf_counter_ns as nanos

import numpy

FACTOR = 2
MASK = (1 << 22) - 1
serials = itertools.count(1)


def send(serve, elements, requests):
    index = numpy.arange(elements, dtype=numpy.int32)
    x, y = numpy.empty((2, elements), numpy.float32)
    taken = 0
    for _ in range(requests):
        first = next(serials) & MASK
        x[:] = (first + index) & MASK
        y[:] = (3 * first + 5 * index) & MASK
        start = nanos()
        answer = serve(x, y)
        taken += nanos() - start
        if not numpy.array_equal(answer, FACTOR * x + y):
            sys.exit(f"{serve.__name__} gave a wrong answer for {elements} elements.")
    return taken


def answer_lines(serve):
    send(serve, 1, 1)
    print("ready")
    for line in sys.stdin:
        print(send(serve, *map(int, line.split())))
