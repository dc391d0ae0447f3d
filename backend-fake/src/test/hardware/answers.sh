#!/usr/bin/env bash
# Records a GPU's answers for the correct kernels, then checks three builds of them on the GPU and
# on the fake. Needs nvcc, Java 25 and a GPU of capability 8.0 or later.
#   answers.sh CLASS_PATH FILE
# CLASS_PATH has ptx, api, backend-common, backend-ffm, and backend-fake with its test classes.
set -euo pipefail
cuda=$(dirname "$(readlink -f "$0")")/../cuda
class_path=$1
record=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

answers() {
  WARPJAR_BACKEND=$1 java --enable-native-access=ALL-UNNAMED -cp "$class_path" \
    dev.warpjar.fake.Answers "${@:2}"
}

for source in features libraries; do
  for build in -O3 -lineinfo -G; do
    nvcc -ptx -arch=sm_80 "$build" "$cuda/$source.cu" -o "$work/$source$build.ptx" &
  done
done
answers ffm record "$record"
wait
answers fake check "$record" "$work"/*.ptx &
answers ffm check "$record" "$work"/*.ptx
wait $!
