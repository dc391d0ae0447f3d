"""Answers a line "work rows columns count" with the nanoseconds that so many calls and waits take."""
import sys
import time
from functools import lru_cache

if sys.argv[1] == "torch":
    import torch

    wait = torch.cuda.synchronize

    def random(is_float, rows, columns):
        if is_float:
            return torch.randn(rows, columns, device="cuda")
        return torch.randint(-(2**31), 2**31 - 1, (columns,), dtype=torch.int32, device="cuda")

    WORKS = {
        "PAIRS": lambda a: torch.sort(a, stable=True),
        "SCAN": lambda a: torch.cumsum(a, 0, dtype=torch.int32),
        "SUM": lambda a: a.sum(dtype=torch.int32),
        "SELECT": lambda a: a[(a & 1).bool()],
        "TOP": lambda a: torch.topk(a, 50),
    }
    WORKS["SORT"] = WORKS["PAIRS"]  # It always sorts the positions too.
else:
    import cupy

    wait = cupy.cuda.Device().synchronize

    def random(is_float, rows, columns):
        return cupy.random.randint(-(2**31), 2**31 - 1, columns, dtype=cupy.int32)

    WORKS = {
        "SORT": cupy.sort,
        "PAIRS": cupy.argsort,
        "SCAN": lambda a: cupy.cumsum(a, dtype=cupy.int32),
        "SUM": lambda a: a.sum(dtype=cupy.int32),
        "SELECT": lambda a: a[(a & 1).astype(bool)],
    }

operand = lru_cache(1)(random)
wait()
print("ready")
for line in sys.stdin:
    work, rows, columns, count = line.split()
    array = operand(work == "TOP", int(rows), int(columns))
    wait()
    start = time.perf_counter_ns()
    for _ in range(int(count)):
        WORKS[work](array)
        wait()
    print(time.perf_counter_ns() - start)
