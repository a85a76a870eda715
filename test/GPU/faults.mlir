// Upstream's ops leave these accesses undefined. The simulator sees them in the
// kernels that the whole pipeline made.

// DEFINE: %{run} = tweeze-run %s --device cuda-sim
// RUN: %{run} --entry count --input 4 | FileCheck %s --check-prefix=COUNT
// RUN: not %{run} --entry count --input 5 2>&1 | FileCheck %s --check-prefix=STORE
// RUN: %{run} --entry sum_four --input '[1, 2, 3, 4, 5, 6, 7, 8]' 4 | FileCheck %s --check-prefix=SUM
// RUN: not %{run} --entry sum_four --input '[1, 2, 3, 4, 5, 6, 7, 8]' 1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALIGN

// COUNT: [0, 1, 2, 3]
// STORE: cuda-sim: a store of 8 bytes is out of bounds, at offset 32 of an allocation of 32 bytes (kernel tweeze_count
func.func @count(%n: index) -> tensor<4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = tensor.empty() : tensor<4xindex>
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%some = %empty) -> tensor<4xindex> {
    %more = tensor.insert %i into %some[%i] : tensor<4xindex>
    scf.yield %more : tensor<4xindex>
  }
  return %all : tensor<4xindex>
}

// SUM: 26
// ALIGN: cuda-sim: a load of 16 bytes is not aligned to 16
func.func @sum_four(%values: tensor<8xi32>, %start: index) -> i32 {
  %buffer = bufferization.to_buffer %values read_only : tensor<8xi32> to memref<8xi32>
  %four = vector.load %buffer[%start] {alignment = 16} : memref<8xi32>, vector<4xi32>
  %sum = vector.reduction <add>, %four : vector<4xi32> into i32
  return %sum : i32
}
