// A module brings its own rounding to bf16, which some CPUs call a function for.

// RUN: tweeze-opt %s --tweeze-lower-to-llvm | FileCheck %s --check-prefix=IR
// IR: llvm.func weak hidden @__truncsfbf2
// IR: llvm.func weak hidden @__truncdfbf2

// No CPU rounds from f64 itself. The cases: a tie down and a tie up to even,
// just above and just below a tie, which rounding twice would miss, and the ends.
// RUN: tweeze-run %s --input '[1.00390625, 1.01171875, 1.003906250001, -1.011718749999, 1e300, 1e-300]' \
// RUN:   | FileCheck %s
// 0x3F80, 0x3F82, 0x3F81, 0xBF81, 0x7F80 and 0:
// CHECK: [16256, 16258, 16257, -16511, 32640, 0]
func.func @round(%x: tensor<?xf64>) -> tensor<?xi16> {
  %rounded = arith.truncf %x : tensor<?xf64> to tensor<?xbf16>
  %bits = arith.bitcast %rounded : tensor<?xbf16> to tensor<?xi16>
  return %bits : tensor<?xi16>
}
