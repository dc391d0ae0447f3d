"""Answers a line "type m n k transposed count" with the nanoseconds that torch takes for those."""
import sys
from functools import lru_cache

import torch

TYPES = {
    "bf16": torch.bfloat16,
    "f16": torch.float16,
    "f32": torch.float32,
    "tf32": torch.float32,
    "f64": torch.float64,
    "fp8": torch.float8_e4m3fn,
    "int8": torch.int8,
}
RESULTS = {"fp8": torch.bfloat16, "int8": torch.int32}


def matrix(kind, rows, columns):
    return (torch.randn(rows, columns, device="cuda") * (24 if kind == "int8" else 1)).to(TYPES[kind])


@lru_cache(1)
def product(kind, m, n, k, transposed):
    torch.backends.cuda.matmul.allow_tf32 = kind == "tf32"
    a = matrix(kind, m, k)
    b = matrix(kind, n, k).t() if transposed else matrix(kind, k, n)
    c = torch.empty(m, n, dtype=RESULTS.get(kind, a.dtype), device="cuda")
    one = torch.ones((), device="cuda")
    call = {
        "fp8": lambda: torch._scaled_mm(a, b, one, one, out_dtype=c.dtype, out=c),
        "int8": lambda: torch._int_mm(a, b, out=c),
    }.get(kind, lambda: torch.mm(a, b, out=c))
    call()
    torch.cuda.synchronize()
    return call


product("bf16", 64, 64, 64, 0)
start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
print("ready")
with torch.inference_mode():
    for line in sys.stdin:
        kind, *sizes, count = line.split()
        call = product(kind, *map(int, sizes))
        start.record()
        for _ in range(int(count)):
            call()
        end.record()
        end.synchronize()
        print(round(start.elapsed_time(end) * 1e6))
