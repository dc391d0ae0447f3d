"""The smallest whole program: prints 2 * 3 + 1."""
import sys

import cupy
import numpy

saxpy = cupy.RawModule(path=sys.argv[1]).get_function("saxpy")
x = cupy.asarray(numpy.float32([3]))
y = cupy.asarray(numpy.float32([1]))
saxpy((1,), (256,), (numpy.int32(1), numpy.float32(2), x, y))
print(int(y.get()[0]))
