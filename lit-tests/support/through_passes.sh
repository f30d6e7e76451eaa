#!/usr/bin/env bash
# Checks that each loop pass, and all of them in a row, keep the output of unoptimized programs.
# Usage: through_passes.sh PLUGIN FILE...
set -euo pipefail
support=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run() {
  clang++ -w -fuse-ld=lld "$1" -o "$work/program"
  "$work/program"
}

for source in "${@:2}"; do
  echo "$source"
  clang -w -O1 -Xclang -disable-llvm-passes -ffp-contract=off -I"$support" -c -emit-llvm "$source" -o "$work/source.bc"
  run "$work/source.bc" > "$work/expected"
  for passes in polyfold-{rotate,indvars,lsr} polyfold-rotate,polyfold-indvars,polyfold-lsr,gvn,dse; do
    opt -load-pass-plugin="$1" -aa-pipeline=polyfold-scev-aa -passes="mem2reg,$passes" -verify-each \
      "$work/source.bc" -o "$work/changed.bc"
    run "$work/changed.bc" | cmp - "$work/expected"
  done
done
