"""The request as CuPy's users write it."""
import sys

import cupy
import numpy

from request_loop import FACTOR, answer_lines

THREADS_PER_BLOCK = 256
saxpy = cupy.RawModule(path=sys.argv[1]).get_function("saxpy")


def cupy_request(host_x, host_y):
    n = len(host_x)
    x, y = cupy.asarray(host_x), cupy.asarray(host_y)
    blocks = (n + THREADS_PER_BLOCK - 1) // THREADS_PER_BLOCK
    saxpy((blocks,), (THREADS_PER_BLOCK,), (numpy.int32(n), numpy.float32(FACTOR), x, y))
    return y.get()


answer_lines(cupy_request)
