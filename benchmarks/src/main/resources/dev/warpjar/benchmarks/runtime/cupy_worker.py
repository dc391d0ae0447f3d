"""Each Work in CuPy. Answers a line "work bytes count" with nanoseconds."""
import sys
import threading
from functools import cache
from time import perf_counter_ns as nanos

import cupy
import cupyx
import numpy

ELEMENTS, THREADS, GRAPH_NODES = map(int, sys.argv[2].split(","))
saxpy = cupy.RawModule(path=sys.argv[1]).get_function("saxpy")


class Lane:
    def __init__(self):
        self.stream = cupy.cuda.Stream(non_blocking=True)
        x = cupy.asarray(numpy.ones(ELEMENTS, numpy.float32))
        y = cupy.asarray(numpy.zeros(ELEMENTS, numpy.float32))
        self.arguments = (numpy.int32(ELEMENTS), numpy.float32(1), x, y)
        self.launches = 0

    def launch(self, count):
        self.launches += count
        arguments = self.arguments
        for _ in range(count):
            saxpy((1,), (ELEMENTS,), arguments)


lanes = [Lane() for _ in range(THREADS)]
cupy.cuda.Device().synchronize()
lane = lanes[0]
stream = lane.stream
copied = set()


def time_loop(count, operation):
    start = nanos()
    for _ in range(count):
        operation()
    stream.synchronize()
    return nanos() - start


def launch(count, _):
    start = nanos()
    lane.launch(count)
    taken = nanos() - start
    stream.synchronize()
    return taken


def launch_and_wait(count, _):
    lane.launches += count
    start = nanos()
    for _ in range(count):
        saxpy((1,), (ELEMENTS,), lane.arguments)
        stream.synchronize()
    return nanos() - start


def threaded_launch(count, _):
    def share(own):
        with own.stream:
            barrier.wait()
            own.launch(count // THREADS)
            own.stream.synchronize()

    barrier = threading.Barrier(THREADS + 1)
    threads = [threading.Thread(target=share, args=(own,)) for own in lanes]
    for thread in threads:
        thread.start()
    start = nanos()
    barrier.wait()
    for thread in threads:
        thread.join()
    return nanos() - start


@cache
def graph():
    stream.begin_capture()
    lane.launch(GRAPH_NODES)
    lane.launches -= GRAPH_NODES
    return stream.end_capture()


def replay(count, _):
    lane.launches += count * GRAPH_NODES
    return time_loop(count, graph().launch)


@cache
def arrays(size, pinned):
    host = (cupyx.empty_pinned if pinned else numpy.empty)(size // 4, numpy.float32)
    host.fill(0.7)
    device = cupy.empty(size // 4, numpy.float32)
    device.set(host)
    return host, device


def upload(count, size, pinned=False):
    host, device = arrays(size, pinned)
    copied.add((size, pinned))
    return time_loop(count, lambda: device.set(host))


def download(count, size, pinned=False):
    host, device = arrays(size, pinned)
    copied.add((size, pinned))
    return time_loop(count, lambda: device.get(out=host))


def pinned_upload(count, size):
    return upload(count, size, pinned=True)


def pinned_download(count, size):
    return download(count, size, pinned=True)


def allocate(count, size):
    return time_loop(count, lambda: cupy.cuda.alloc(size))


def verify(*_):
    """Ends the process if the work so far has left a wrong result."""
    for own in lanes:
        own.stream.synchronize()
        # Above 2^24, adding one to a float changes nothing.
        if (own.arguments[3].get() != min(own.launches, 1 << 24)).any():
            sys.exit(f"CuPy did not run {own.launches} launches.")
    while copied:
        host, device = arrays(*copied.pop())
        pattern = host[0] + numpy.float32(1)
        host.fill(pattern)
        device.set(host)
        stream.synchronize()
        host.fill(0)
        device.get(out=host)
        if (host != pattern).any():
            sys.exit(f"CuPy did not copy {host.nbytes} bytes there and back.")
    return 0


with stream:
    print("ready")
    for line in sys.stdin:
        work, size, count = line.split()
        print(globals()[work](int(count), int(size)))
