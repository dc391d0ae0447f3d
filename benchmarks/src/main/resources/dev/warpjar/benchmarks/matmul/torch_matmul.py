"""Answers a line "type side count" with the nanoseconds that torch takes for those products."""
import sys
from functools import lru_cache

import torch

TYPES = {
    "bf16": torch.bfloat16,
    "f16": torch.float16,
    "f32": torch.float32,
    "tf32": torch.float32,
    "f64": torch.float64,
}


@lru_cache(1)
def operands(kind, side):
    torch.backends.cuda.matmul.allow_tf32 = kind == "tf32"
    a, b, c = (torch.randn(side, side, dtype=TYPES[kind], device="cuda") for _ in range(3))
    torch.mm(a, b, out=c)
    torch.cuda.synchronize()
    return a, b, c


operands("bf16", 64)
start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
print("ready")
with torch.inference_mode():
    for line in sys.stdin:
        kind, side, count = line.split()
        a, b, c = operands(kind, int(side))
        start.record()
        for _ in range(int(count)):
            torch.mm(a, b, out=c)
        end.record()
        end.synchronize()
        print(round(start.elapsed_time(end) * 1e6))
