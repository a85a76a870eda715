// RUN: split-file %s %t
// RUN: tweeze-opt %t/types.mlir --tweeze-internal-enforce-limits --split-input-file --verify-diagnostics

// DEFINE: %{make} = %python %S/Inputs/extreme_programs.py

// RUN: %{make} rank 64 | tweeze-opt --tweeze-internal-enforce-limits -o /dev/null
// RUN: %{make} rank 65 | not tweeze-opt --tweeze-lower-to-llvm 2>&1 | FileCheck %s --check-prefix=RANK
// RANK: error: the rank is 65, but Tweeze compiles at most 64

// RUN: %{make} nesting 199 > %t/nesting.mlir
// RUN: tweeze-run %t/nesting.mlir --input true --input '[7, 8]' --input '[[1]]' | FileCheck %s --check-prefix=DEEP
// DEEP: [8]
// RUN: %{make} nesting 200 | not tweeze-opt --tweeze-lower-to-nvvm 2>&1 | FileCheck %s --check-prefix=NESTING
// NESTING: error: regions nest deeper than the 200 levels that Tweeze compiles
// RUN: %{make} nesting 20000 > %t/brackets.mlir
// RUN: not tweeze-run %t/brackets.mlir 2>&1 | FileCheck %s --check-prefix=BRACKETS
// RUN: not tweeze-opt %t/brackets.mlir 2>&1 | FileCheck %s --check-prefix=BRACKETS
// RUN: not tweeze-compile %t/brackets.mlir --emit=llvm 2>&1 | FileCheck %s --check-prefix=BRACKETS
// BRACKETS: error: brackets nest deeper than the 512 levels that Tweeze reads

// Inlined, this would be 2^18 additions.
// RUN: %{make} calls 18 > %t/calls.mlir
// RUN: tweeze-opt %t/calls.mlir --tweeze-internal-enforce-limits | FileCheck %s --check-prefix=INLINING
// INLINING: @f0(%{{.*}}) -> tensor<?xi64> {
// INLINING: attributes {no_inline}
// RUN: tweeze-run %t/calls.mlir --input '[0, 5]' | FileCheck %s --check-prefix=CALLS
// CALLS: [262144, 262149]

// The buffers of 100 calls are compared with the result's, not with each other.
// RUN: %{make} chain 100 | tweeze-opt --tweeze-lower-to-llvm -o /dev/null \
// RUN:   --mlir-print-ir-after=tweeze-internal-expand-deallocations 2>&1 | FileCheck %s --check-prefix=CHAIN
// CHAIN-LABEL:    @main.body(
// CHAIN-COUNT-99: arith.cmpi
// CHAIN-NOT:      arith.cmpi

//--- types.mlir

// expected-error @+1 {{the width of an integer is 2000, but Tweeze compiles at most 1024}}
func.func @wide(%x: tensor<?xi2000>) {
  return
}

// -----

// expected-error @+1 {{Tweeze compiles no integers of width 0}}
func.func @narrow(%x: i0) {
  return
}

// -----

// expected-error @+1 {{Tweeze compiles no numbers of type 'tf32'}}
func.func @exotic(%x: tensor<?xtf32>) {
  return
}

// -----

// expected-error @+1 {{Tweeze compiles no numbers of type 'complex<f8E5M2>'}}
func.func @exotic_parts(%x: tensor<?xcomplex<f8E5M2>>) {
  return
}

// -----

func.func @lanes() {
  // expected-error @+1 {{the size of a vector is 1000000, but Tweeze compiles at most 4096}}
  %0 = arith.constant dense<0> : vector<1000x1000xi8>
  return
}

// -----

func.func @sparse() {
  // expected-error @+1 {{a sparse constant or a global splat is 1000000000000, but}}
  %0 = arith.constant sparse<[[0]], [1]> : tensor<1000000000000xi8>
  return
}

// -----

// expected-error @+1 {{a sparse constant or a global splat is 1000000000000, but}}
memref.global constant @splat : memref<1000000000000xi8> = dense<1>

// -----

// expected-error @+1 {{the attribute 'tweeze.task' is private to Tweeze's pipelines}}
func.func @task() attributes {tweeze.task} {
  return
}

// -----

// expected-error @+1 {{the attribute 'tweeze.entry' is private to Tweeze's pipelines}}
llvm.func @entry() attributes {tweeze.entry = "main"} {
  llvm.return
}

// -----

func.func private @outer()
// expected-error @+1 {{Tweeze compiles no module inside a module}}
module {
}
