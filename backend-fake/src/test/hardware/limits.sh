#!/usr/bin/env bash
# Asks a GPU the questions of limits.txt again, each in a process of its own, and prints the file.
#   limits.sh CLASS_PATH
# CLASS_PATH is as for answers.sh.
set -euo pipefail
record=$(dirname "$(readlink -f "$0")")/../resources/dev/warpjar/fake/limits.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ask() {
  local lines
  lines=$(WARPJAR_BACKEND=ffm java --enable-native-access=ALL-UNNAMED -cp "$class_path" \
    dev.warpjar.fake.LimitQuestions "$2" 2> "$work/$1.log" | wc -l)
  echo "$2 | $(sed -n 's/^answer: //p' "$work/$1.log") | $lines" > "$work/$1.row"
}
export -f ask
export work class_path=$1

sed 's/ |.*//' "$record" | nl -n rz | tr '\t' '\n' | xargs -d '\n' -n 2 -P 6 bash -c 'ask "$@"' -
cat "$work"/*.row
