#!/usr/bin/env bash
# Prints Nsight Compute's counts for single accesses: bank conflicts of loads and of stores, sectors of
# loads and of stores, and then the kernel of accesses.cu and its 32 offsets.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

nvcc -cubin -arch=native "$here/../cuda/accesses.cu" -o "$work/kernels.cubin"
nvcc "$here/run_accesses.cpp" -cudart none -lcuda -o "$work/run"
metrics=$(printf '%s.sum,' l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{ld,st} l1tex__t_sectors_pipe_lsu_mem_global_op_{ld,st})
ncu --clock-control none --cache-control none --metrics "${metrics%,}" --log-file "$work/log" \
  "$work/run" "$work/kernels.cubin" | sed -n 's/^launched //p' >"$work/launches"
awk '/l1tex__/ { print $NF }' "$work/log" | paste -d ' ' - - - - | paste -d ' ' - "$work/launches"
