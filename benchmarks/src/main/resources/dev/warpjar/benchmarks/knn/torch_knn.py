"""Answers a line "QUERIESxBASE count" with the nanoseconds of searches in blocks of that size."""
import sys
from time import perf_counter_ns as nanos

import numpy
import torch


def on_device(path):
    words = numpy.fromfile(path, numpy.float32)
    dimension = int(words[:1].view(numpy.int32)[0])
    return torch.from_numpy(words).cuda().view(-1, dimension + 1)[:, 1:].contiguous()


torch.backends.cuda.matmul.allow_tf32 = False
base, queries, k = on_device(sys.argv[1]), on_device(sys.argv[2]), int(sys.argv[3])
norms = base.square().sum(1)


def search(height, width):
    results = []
    for block in queries.split(height):
        values, indices = [], []
        for start in range(0, len(base), width):
            part = slice(start, start + width)
            scores = torch.addmm(norms[part], block, base[part].T, alpha=-2)
            best = scores.topk(k, largest=False)
            values.append(best.values)
            indices.append(best.indices + start)
        order = torch.cat(values, 1).topk(k, largest=False).indices
        results.append(torch.cat(indices, 1).gather(1, order))
    return torch.cat(results).cpu()


print("ready")
with torch.inference_mode():
    for line in sys.stdin:
        block, count = line.split()
        began = nanos()
        for _ in range(int(count)):
            search(*map(int, block.split("x")))
        print(nanos() - began)
