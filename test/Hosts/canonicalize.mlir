// A host's stock --canonicalize and --cse lose no failure and change no result.

// RUN: tweeze-opt %s --canonicalize --cse -o %t.module.mlir
// RUN: tweeze-opt %t.module.mlir --canonicalize --cse | diff - %t.module.mlir
// RUN: tweeze-opt %s --pass-pipeline='builtin.module(func.func(canonicalize,cse))' -o %t.nested.mlir
// DEFINE: %{fail} = not tweeze-run %t.module.mlir --input '["a", "b"]' --entry

!row = tensor<?x!tweeze.string>
!three = tensor<3x!tweeze.string>

// RUN: %{fail} there_and_back 2>&1 | FileCheck %s --check-prefix=CAST
// RUN: not tweeze-run %t.nested.mlir --input '["a", "b"]' --entry there_and_back 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CAST
// CAST: canonicalize.mlir{{.*}}tensor.cast: the result has shape [2], but its type needs [3]
func.func @there_and_back(%row: !row) -> !row {
  %0 = tensor.cast %row : !row to !three
  %1 = tensor.cast %0 : !three to !row
  return %1 : !row
}

// RUN: %{fail} unused_slice --input 2 2>&1 | FileCheck %s --check-prefix=SLICE
// RUN: tweeze-run %t.module.mlir --input '["a", "b"]' 1 --entry unused_slice
// SLICE: tensor.extract_slice: {{.*}} [2, 1, 1], reach outside shape [2]
func.func @unused_slice(%row: !row, %at: index) {
  %0 = tensor.extract_slice %row[%at] [1] [1] : !row to tensor<1x!tweeze.string>
  return
}

// RUN: %{fail} undone_expansion --input 3 2>&1 | FileCheck %s --check-prefix=EXPAND
// EXPAND: tensor.expand_shape: strings of shape [2] cannot take the shape [3, 2]
func.func @undone_expansion(%row: !row, %n: index) -> !row {
  %0 = tensor.expand_shape %row [[0, 1]] output_shape [%n, 2] : !row into tensor<?x2x!tweeze.string>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x2x!tweeze.string> into !row
  return %1 : !row
}

// RUN: %{fail} reshape --input '[5]' 2>&1 | FileCheck %s --check-prefix=RESHAPE
// RESHAPE: tensor.reshape: strings of shape [2] cannot take the shape [5]
func.func @reshape(%row: !row, %shape: tensor<1xi64>) -> !row {
  %0 = tensor.reshape %row(%shape) : (!row, tensor<1xi64>) -> !row
  return %0 : !row
}

// RUN: %{fail} size_of_empty --input -1 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: tensor.empty: shape [-1] has a negative extent
func.func @size_of_empty(%row: !row, %n: index) -> index {
  %zero = arith.constant 0 : index
  %0 = tensor.empty(%n) : !row
  %1 = tensor.dim %0, %zero : !row
  return %1 : index
}

// RUN: %{fail} unused_gather 2>&1 | FileCheck %s --check-prefix=GATHER
// GATHER: gather_nd: indices[0] = [7] is outside params shape [2]
func.func @unused_gather(%row: !row) {
  %at = arith.constant dense<7> : tensor<1x1xi32>
  %0 = tweeze.gather_nd %row[%at] : (!row, tensor<1x1xi32>) -> tensor<1x!tweeze.string>
  return
}

// The bytes of the strings that this loop carries start with a static size.
// RUN: tweeze-opt %s --convert-tweeze-to-linalg --canonicalize --cse | FileCheck %s --check-prefix=LOOP
// LOOP-LABEL: func.func @other_bytes
// LOOP-NOT:     tensor<?xi8> to tensor<0xi8>
// LOOP:         scf.while
func.func @other_bytes(%row: !row, %n: index) -> !row {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %none = tensor.empty(%n) : !row
  %0:2 = scf.for %i = %zero to %n step %one iter_args(%a = %none, %b = %row) -> (!row, !row) {
    scf.yield %b, %a : !row, !row
  }
  return %0#0 : !row
}
