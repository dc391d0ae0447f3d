#!/usr/bin/env bash
# Prints, for each planted bug, the first tool of compute-sanitizer that objects to it.
#   sanitize.sh [KERNEL...]
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs kernels under a tool and prints its log. A fault ends a process, so another takes the rest.
watch() {
  local tool=$1 log
  shift
  while (($# > 0)); do
    log=$(compute-sanitizer --tool $tool --print-limit 0 "$work/run_bug" "$work/bugs.ptx" "$@" 2>&1)
    local launched=$(grep -c '^launched$' <<< "$log")
    [[ $log == *SUMMARY* && $launched -gt 0 ]] || { echo "$tool did not run: $log" >&2; exit 255; }
    echo "$log"
    shift "$launched"
  done
}

verdicts() {
  for tool in memcheck 'racecheck --racecheck-report all' initcheck synccheck; do
    local log unblamed=()
    log=$(watch "$tool" "$@") || exit 255
    for kernel; do
      if grep -qw "$kernel" <<< "$log"; then echo "$kernel ${tool%% *}"; else unblamed+=("$kernel"); fi
    done
    set -- "${unblamed[@]}"
  done
  for kernel; do echo "$kernel"; done
}
export -f watch verdicts
export work

nvcc -ptx -arch=sm_80 -lineinfo "$here/../cuda/bugs.cu" -o "$work/bugs.ptx"
nvcc "$here/run_bug.cpp" -cudart none -lcuda -o "$work/run_bug"
# That one may never end under the sanitizer.
(($# > 0)) || set -- $(sed -n '/barrier_in_both_branches/!s/^PLANTED(\([a-z_]*\)).*/\1/p' "$here/../cuda/bugs.cu")
xargs -n 7 -P 6 bash -c 'verdicts "$@"' - <<< "$*"
