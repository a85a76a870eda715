#!/bin/sh
# Writes the reference pages, from the definitions of the ops and the passes.
# Usage: write-reference.sh MLIR_TBLGEN OUTPUT_DIR
set -eu
tblgen=$(readlink -f "$1") output=$2
include=$(dirname "$0")/../include

generate() { "$tblgen" -I "$include" -I "$(dirname "$tblgen")/../include" "$@"; }

# Drops the sections on what is private, and the markers of MLIR's own site.
publish() {
  printf '# %s\n\n%s\n' "$1" "$2" | awk '
    /^###? / { private = /internal|FoldedStrings/ }
    !private && !/^\[TOC\]|^# .tweeze. Dialect/' | cat -s
}

ops=$(generate -gen-dialect-doc -dialect=tweeze "$include/tweeze/Dialect/IR/TweezeOps.td")
passes=$(find "$include" -name Passes.td | LC_ALL=C sort | while read -r file; do
  generate -gen-pass-doc "$file"
done)
publish 'Op reference' "$ops" >"$output/ops.md"
publish 'Pass reference' "$passes" >"$output/passes.md"
