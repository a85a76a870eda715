#!/bin/sh
# What `make demo` shows. Needs tweeze-run on PATH.
set -eu
cd "$(dirname "$0")/.."

pick() {
  echo "\$ tweeze-run examples/prefixes.mlir --input examples/words.txt --input '$1' --input 4"
  tweeze-run examples/prefixes.mlir --input examples/words.txt --input "$1" --input 4
}

echo
echo "Pick six words from a file, and cut each to four characters:"
pick '[[2], [3], [5], [7], [9], [15]]'

echo
echo "A bad index is reported, with the op, the position and the bound:"
! pick '[[2], [99], [5]]' 2>&1
