// Programs that mix Tweeze's ops with upstream's.

// DEFINE: %{run} = tweeze-run %s --input '[[1, 2], [3, 4], [5, 6]]' --input '[[2], [0]]' --entry

!table = tensor<?x2xf32>
!ids = tensor<?x1xi64>

func.func private @rows(%table: !table, %ids: !ids) -> !table {
  %rows = tweeze.gather_nd %table[%ids] : (!table, !ids) -> !table
  return %rows : !table
}

// RUN: %{run} matmul | FileCheck %s --check-prefix=MATMUL
// MATMUL{LITERAL}: [[65.0, 6.0, 5.0], [21.0, 2.0, 1.0]]
func.func @matmul(%table: !table, %ids: !ids) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[1.0, 0.0, 1.0], [10.0, 1.0, 0.0]]> : tensor<2x3xf32>
  %rows = call @rows(%table, %ids) : (!table, !ids) -> !table
  %count = tensor.dim %rows, %c0 : !table
  %empty = tensor.empty(%count) : tensor<?x3xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
  %product = linalg.matmul ins(%rows, %weights : !table, tensor<2x3xf32>)
      outs(%zeros : tensor<?x3xf32>) -> tensor<?x3xf32>
  return %product : tensor<?x3xf32>
}

// RUN: %{run} sums | FileCheck %s --check-prefix=SUMS
// SUMS: [6.0, 8.0]
// SUMS: [11.0, 3.0]
// SUMS: 14.0
func.func @sums(%table: !table, %ids: !ids) -> (tensor<2xf32>, tensor<2xf32>, tensor<f32>) {
  %rows = call @rows(%table, %ids) : (!table, !ids) -> !table
  %square = tensor.cast %rows : !table to tensor<2x2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %down = linalg.reduce { arith.addf } ins(%rows : !table) outs(%zeros : tensor<2xf32>) dimensions = [0]
  %across = linalg.reduce { arith.addf } ins(%square : tensor<2x2xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  %total = linalg.reduce { arith.addf } ins(%rows : !table) outs(%zero : tensor<f32>) dimensions = [0, 1]
  return %down, %across, %total : tensor<2xf32>, tensor<2xf32>, tensor<f32>
}

// RUN: %{run} math | FileCheck %s --check-prefix=MATH
// MATH{LITERAL}: [[5.0, 6.0], [1.0, 2.0]]
// MATH{LITERAL}: [[1.0, 1.0], [0.8427008, 0.9953223]]
// MATH{LITERAL}: [[3125, 46656], [1, 4]]
// MATH{LITERAL}: [[25.0, 36.0], [1.0, 4.0]]
// MATH{LITERAL}: [[1084227584, 1086324736], [1065353216, 1073741824]]
func.func @math(%table: !table, %ids: !ids)
    -> (!table, !table, tensor<?x2xi32>, tensor<?x2xbf16>, tensor<?x2xui32>) {
  %rows = call @rows(%table, %ids) : (!table, !ids) -> !table
  %squares = arith.mulf %rows, %rows : !table
  %roots = math.sqrt %squares : !table
  %errors = math.erf %rows : !table
  %integers = arith.fptosi %rows : !table to tensor<?x2xi32>
  %powers = math.ipowi %integers, %integers : tensor<?x2xi32>
  %narrow = arith.truncf %rows : !table to tensor<?x2xbf16>
  %narrow_squares = arith.mulf %narrow, %narrow : tensor<?x2xbf16>
  %bits = tensor.bitcast %rows : !table to tensor<?x2xui32>
  return %roots, %errors, %powers, %narrow_squares, %bits
      : !table, !table, tensor<?x2xi32>, tensor<?x2xbf16>, tensor<?x2xui32>
}

// RUN: %{run} rearrange | FileCheck %s --check-prefix=REARRANGE
// REARRANGE{LITERAL}: [[5.0, 1.0], [6.0, 2.0]]
// REARRANGE{LITERAL}: [[5.0, 6.0, 5.0, 6.0], [1.0, 2.0, 1.0, 2.0]]
// REARRANGE{LITERAL}: [[-1.0, 5.0, 6.0], [-1.0, 1.0, 2.0]]
// REARRANGE{LITERAL}: [[1.0, 2.0], [1.0, 2.0], [5.0, 6.0]]
// REARRANGE{LITERAL}: [5.0, 6.0, 1.0, 2.0]
func.func @rearrange(%table: !table, %ids: !ids)
    -> (tensor<2x2xf32>, tensor<?x4xf32>, tensor<?x3xf32>, !table, tensor<?xf32>) {
  %rows = call @rows(%table, %ids) : (!table, !ids) -> !table
  %square = tensor.cast %rows : !table to tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %transposed = linalg.transpose ins(%square : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>)
      permutation = [1, 0]
  %doubled = tensor.concat dim(1) %rows, %rows : (!table, !table) -> tensor<?x4xf32>
  %filler = arith.constant -1.0 : f32
  %padded = tensor.pad %rows low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %filler : f32
  } : !table to tensor<?x3xf32>
  %last = tensor.extract_slice %rows[1, 0] [1, 2] [1, 1] : !table to tensor<2xf32>
  %patched = tensor.insert_slice %last into %table[1, 0] [1, 2] [1, 1] : tensor<2xf32> into !table
  %four = arith.constant dense<4> : tensor<1xindex>
  %flat = tensor.reshape %rows(%four) : (!table, tensor<1xindex>) -> tensor<?xf32>
  return %transposed, %doubled, %padded, %patched, %flat
      : tensor<2x2xf32>, tensor<?x4xf32>, tensor<?x3xf32>, !table, tensor<?xf32>
}

// RUN: %{run} generate | FileCheck %s --check-prefix=GENERATE
// GENERATE: [6.0, 4.0, 2.0]
func.func @generate(%table: !table, %unused: !ids) -> tensor<3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %ids = tensor.generate {
  ^bb0(%i: index, %j: index):
    %row = arith.subi %c2, %i : index
    %is_row = arith.cmpi eq, %j, %c0 : index
    %coordinate = arith.select %is_row, %row, %c1 : index
    tensor.yield %coordinate : index
  } : tensor<3x2xindex>
  %column = tweeze.gather_nd %table[%ids] : (!table, tensor<3x2xindex>) -> tensor<3xf32>
  return %column : tensor<3xf32>
}

// RUN: %{run} softmax | FileCheck %s --check-prefix=SOFTMAX
// SOFTMAX: {{\[\[}}0.268941{{[0-9]*}}, 0.731058{{[0-9]*}}], [0.268941
func.func @softmax(%table: !table, %ids: !ids) -> !table {
  %rows = call @rows(%table, %ids) : (!table, !ids) -> !table
  %shares = linalg.softmax dimension(1) ins(%rows : !table) outs(%rows : !table) -> !table
  return %shares : !table
}

// Users' names do not clash with the C library's.
// RUN: %{run} memcpy | FileCheck %s --check-prefix=NAMED
// NAMED{LITERAL}: [[5.0, 6.0], [1.0, 2.0]]
func.func @memcpy(%table: !table, %ids: !ids) -> !table {
  %rows = call @rows(%table, %ids) : (!table, !ids) -> !table
  return %rows : !table
}
