#!/usr/bin/env bash
# Prints, for each kernel of bugs.cu or hazards.cu, the first tool of compute-sanitizer that objects to it.
#   sanitize.sh bugs|hazards [KERNEL...]
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$1
shift
[[ $source == bugs ]] && blocks_and_length='2 128' || blocks_and_length='1 1024'

# Runs kernels under a tool and prints its log. A fault ends a process, so another takes the rest.
watch() {
  local tool=$1 log
  shift
  while (($# > 0)); do
    log=$(compute-sanitizer --tool $tool --print-limit 0 "$work/run_bug" "$work/kernels.ptx" $blocks_and_length "$@" 2>&1)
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
export work blocks_and_length

nvcc -ptx -arch=sm_80 -lineinfo "$here/../cuda/$source.cu" -o "$work/kernels.ptx"
nvcc "$here/run_bug.cpp" -cudart none -lcuda -o "$work/run_bug"
# That one may never end under the sanitizer.
(($# > 0)) || set -- $(sed -n '/barrier_in_both_branches/!s/^.visible .entry \([a-z_]*\).*/\1/p' "$work/kernels.ptx")
xargs -n 7 -P 8 bash -c 'verdicts "$@"' - <<< "$*"
