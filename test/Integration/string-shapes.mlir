// Upstream's shape ops on strings, with good and bad extents.

// DEFINE: %{run} = tweeze-run %s --input '[["a", "b", "c"], ["d", "é", ""]]' --entry
// DEFINE: %{fail} = not %{run}

!grid = tensor<?x?x!tweeze.string>

// RUN: %{run} dim --input 1 | FileCheck %s --check-prefix=DIM
// DIM: 3
// RUN: %{fail} dim --input 2 2>&1 | FileCheck %s --check-prefix=BAD-DIM
// BAD-DIM: tensor.dim: dimension 2 is outside rank 2
func.func @dim(%grid: !grid, %which: index) -> index {
  %extent = tensor.dim %grid, %which : !grid
  return %extent : index
}

// RUN: %{fail} cast 2>&1 | FileCheck %s --check-prefix=CAST
// CAST: tensor.cast: the result has shape [2, 3], but its type needs [2, 4]
func.func @cast(%grid: !grid) -> tensor<?x4x!tweeze.string> {
  %cast = tensor.cast %grid : !grid to tensor<?x4x!tweeze.string>
  return %cast : tensor<?x4x!tweeze.string>
}

// RUN: %{run} empty --input 1 | FileCheck %s --check-prefix=EMPTY
// EMPTY{LITERAL}: [["", ""]]
// RUN: %{fail} empty --input -1 2>&1 | FileCheck %s --check-prefix=BAD-EMPTY
// BAD-EMPTY: tensor.empty: shape [-1, 2] has a negative extent
func.func @empty(%unused: !grid, %rows: index) -> tensor<?x2x!tweeze.string> {
  %empty = tensor.empty(%rows) : tensor<?x2x!tweeze.string>
  return %empty : tensor<?x2x!tweeze.string>
}

// RUN: %{run} reshape --input '[3, 2]' | FileCheck %s --check-prefix=RESHAPE
// RUN: %{run} regroup --input 3 --input 2 | FileCheck %s --check-prefix=RESHAPE
// RESHAPE{LITERAL}: [["a", "b"], ["c", "d"], ["é", ""]]
// RUN: %{fail} reshape --input '[-3, -2]' 2>&1 | FileCheck %s --check-prefix=BAD-SHAPE
// RUN: %{fail} regroup --input 4 --input 2 2>&1 | FileCheck %s --check-prefix=BAD-SHAPE
// This product is 6, modulo 2^64.
// RUN: %{fail} reshape --input '[9, 6148914691236517206]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD-SHAPE
// BAD-SHAPE: strings of shape [{{2, 3|6}}] cannot take the shape
func.func @reshape(%grid: !grid, %shape: tensor<2xi64>) -> !grid {
  %reshaped = tensor.reshape %grid(%shape) : (!grid, tensor<2xi64>) -> !grid
  return %reshaped : !grid
}

func.func @regroup(%grid: !grid, %rows: index, %columns: index) -> !grid {
  %flat = tensor.collapse_shape %grid [[0, 1]] : !grid into tensor<?x!tweeze.string>
  %regrouped = tensor.expand_shape %flat [[0, 1]] output_shape [%rows, %columns]
      : tensor<?x!tweeze.string> into !grid
  return %regrouped : !grid
}

// RUN: %{run} slice --input 0 --input 2 --input 2 | FileCheck %s --check-prefix=SLICE
// SLICE: ["d", ""]
// RUN: %{run} slice --input 1 --input 2 --input -1 | FileCheck %s --check-prefix=BACKWARDS
// BACKWARDS: ["é", "d"]
// RUN: %{run} slice --input 3 --input 0 --input 1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: []
// RUN: %{fail} slice --input 2 --input 2 --input 1 2>&1 | FileCheck %s --check-prefix=BAD-SLICE
// RUN: %{fail} slice --input 0 --input 2 --input -1 2>&1 | FileCheck %s --check-prefix=BAD-SLICE
// RUN: %{fail} slice --input 0 --input -1 --input 1 2>&1 | FileCheck %s --check-prefix=BAD-SLICE
// RUN: %{fail} slice --input 0 --input 5 --input 4611686018427387904 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD-SLICE
// BAD-SLICE: tensor.extract_slice: {{.*}} reach outside shape [2, 3]
func.func @slice(%grid: !grid, %offset: index, %size: index, %stride: index)
    -> tensor<?x!tweeze.string> {
  %row = tensor.extract_slice %grid[1, %offset] [1, %size] [1, %stride]
      : !grid to tensor<?x!tweeze.string>
  return %row : tensor<?x!tweeze.string>
}
