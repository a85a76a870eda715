// RUN: split-file %s %t
// RUN: not tweeze-opt %t/unsplit.mlir --transform-interpreter 2>&1 | FileCheck %s --check-prefix=UNSPLIT
// RUN: tweeze-opt %t/insert.mlir --convert-tweeze-to-linalg --split-input-file --verify-diagnostics

//--- unsplit.mlir
// UNSPLIT: 'tweeze.gather_nd' op can fail, so it cannot be tiled; run --tweeze-split-checks
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops {["tweeze.gather_nd"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
  func.func @f(%table: tensor<3xf32>, %ids: tensor<4x1xi32>) -> tensor<4xf32> {
    %picked = tweeze.gather_nd %table[%ids] : (tensor<3xf32>, tensor<4x1xi32>) -> tensor<4xf32>
    return %picked : tensor<4xf32>
  }
}

//--- insert.mlir
func.func @among_others(%one: tensor<1x!tweeze.string>, %all: tensor<2x!tweeze.string>) {
  // expected-error @below {{'tensor.insert_slice' op cannot be lowered on strings}}
  %next = tensor.insert_slice %one into %all[0] [1] [1]
      : tensor<1x!tweeze.string> into tensor<2x!tweeze.string>
  return
}

// -----

func.func private @make(index) -> tensor<1x!tweeze.string>

func.func @other_bytes_each_time(%from: index, %to: index, %step: index) {
  %empty = tensor.empty() : tensor<2x!tweeze.string>
  %result = scf.for %i = %from to %to step %step iter_args(%all = %empty) -> tensor<2x!tweeze.string> {
    %one = func.call @make(%i) : (index) -> tensor<1x!tweeze.string>
    // expected-error @below {{'tensor.insert_slice' op cannot be lowered on strings}}
    %next = tensor.insert_slice %one into %all[%i] [1] [1]
        : tensor<1x!tweeze.string> into tensor<2x!tweeze.string>
    scf.yield %next : tensor<2x!tweeze.string>
  }
  return
}
