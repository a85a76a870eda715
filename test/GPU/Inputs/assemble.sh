#!/bin/sh
# usage: assemble.sh SCRATCH CHIP PROGRAM...
# Prints what ptxas says of each kernel.
set -e
scratch=$1 chip=$2
shift 2
for program; do
  tweeze-compile "$program" --emit=ptx --chip="$chip" -o "$scratch.ptx"
  ptxas --gpu-name "$chip" --verbose "$scratch.ptx" -o "$scratch.cubin" 2>&1
done
