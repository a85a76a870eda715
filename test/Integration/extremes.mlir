// Programs at the edges of what compiles.

// DEFINE: %{run} = tweeze-run %s --entry
// DEFINE: %{fail} = not tweeze-run %s --entry

// RUN: %{fail} complex_splat 2>&1 | FileCheck %s --check-prefix=SPLAT
// SPLAT: cannot allocate 8000000000000000 bytes
func.func @complex_splat() -> tensor<1000000000000000xcomplex<f32>> {
  %0 = tweeze.constant dense<(1.0, 2.0)> : tensor<1000000000000000xcomplex<f32>>
  return %0 : tensor<1000000000000000xcomplex<f32>>
}

// The number of elements wraps around to 0.
// RUN: %{fail} wrapping_splat 2>&1 | FileCheck %s --check-prefix=WRAPS
// WRAPS: size in bytes overflows 64 bits
func.func @wrapping_splat() -> tensor<4294967296x4294967296xi8> {
  %0 = arith.constant dense<1> : tensor<4294967296x4294967296xi8>
  return %0 : tensor<4294967296x4294967296xi8>
}

func.func private @count(%x: tensor<?xi32>) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %count = tensor.dim %x, %c0 : tensor<?xi32>
  return %count : index
}

// RUN: %{run} scalar_from_call --input '[4, 5]' --input '[[1], [0], [1]]' | FileCheck %s --check-prefix=COUNT
// COUNT: 3
func.func @scalar_from_call(%x: tensor<?xi32>, %ids: tensor<?x1xi64>) -> index {
  %picked = tweeze.gather_nd %x[%ids] : (tensor<?xi32>, tensor<?x1xi64>) -> tensor<?xi32>
  %count = call @count(%picked) : (tensor<?xi32>) -> index
  return %count : index
}

// RUN: %{run} own_buffer --input 2 | FileCheck %s --check-prefix=BUFFER
// BUFFER: 1.5
func.func @own_buffer(%i: index) -> f32 {
  %value = arith.constant 1.5 : f32
  %buffer = memref.alloc() : memref<4xf32>
  linalg.fill ins(%value : f32) outs(%buffer : memref<4xf32>)
  %loaded = memref.load %buffer[%i] : memref<4xf32>
  memref.dealloc %buffer : memref<4xf32>
  return %loaded : f32
}

// Fusion leaves no allocation that could fail.
// RUN: %{run} count_strings --input 3037000499 | FileCheck %s --check-prefix=FITS
// FITS: 9223372030926249001
// RUN: %{fail} count_strings --input 4294967297 2>&1 | FileCheck %s --check-prefix=OVERFLOWS
// OVERFLOWS: tensor.empty: the size of shape [4294967297, 4294967297] overflows 64 bits
func.func @count_strings(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %square = tensor.empty(%n, %n) : tensor<?x?x!tweeze.string>
  %flat = tensor.collapse_shape %square [[0, 1]] : tensor<?x?x!tweeze.string> into tensor<?x!tweeze.string>
  %count = tensor.dim %flat, %c0 : tensor<?x!tweeze.string>
  return %count : index
}

// RUN: %{run} empty_rows --input '[[5]]' | FileCheck %s --check-prefix=EMPTY
// EMPTY{LITERAL}: [[]]
func.func @empty_rows(%ids: tensor<?x1xi64>) -> tensor<?x0xf32> {
  %table = arith.constant dense<> : tensor<1000000000000x0xf32>
  %rows = tweeze.gather_nd %table[%ids] : (tensor<1000000000000x0xf32>, tensor<?x1xi64>) -> tensor<?x0xf32>
  return %rows : tensor<?x0xf32>
}

// RUN: %{run} unit_slice --input '[[1, 2, 3], [4, 5, 6]]' | FileCheck %s --check-prefix=UNIT
// UNIT{LITERAL}: [[6]]
func.func @unit_slice(%x: tensor<2x3xi32>) -> tensor<1x1xi32> {
  %one = tensor.extract_slice %x[1, 2] [1, 1] [3, 2] : tensor<2x3xi32> to tensor<1xi32>
  %square = tensor.expand_shape %one [[0, 1]] output_shape [1, 1] : tensor<1xi32> into tensor<1x1xi32>
  return %square : tensor<1x1xi32>
}

// RUN: %{run} unit_insertions --input '[[1, 2, 3], [4, 5, 6]]' --input '[9]' | FileCheck %s --check-prefix=INSERTED
// INSERTED{LITERAL}: [[9, 2, 3], [9, 5, 9]]
func.func @unit_insertions(%x: tensor<2x3xi32>, %one: tensor<1xi32>) -> tensor<2x3xi32> {
  %corner = tensor.insert_slice %one into %x[1, 2] [1, 1] [3, 2] : tensor<1xi32> into tensor<2x3xi32>
  %column = scf.forall (%row) in (2) shared_outs(%all = %corner) -> tensor<2x3xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %all[%row, 0] [1, 1] [3, 2] : tensor<1xi32> into tensor<2x3xi32>
    }
  }
  return %column : tensor<2x3xi32>
}

// RUN: %{run} unsigned_parts --input '[[1]]' | FileCheck %s --check-prefix=PARTS
// PARTS: 1
func.func @unsigned_parts(%ids: tensor<?x1xi64>) -> index {
  %c0 = arith.constant 0 : index
  %table = tweeze.constant dense<[(1, 2), (3, 200)]> : tensor<2xcomplex<ui8>>
  %picked = tweeze.gather_nd %table[%ids] : (tensor<2xcomplex<ui8>>, tensor<?x1xi64>) -> tensor<?xcomplex<ui8>>
  %count = tensor.dim %picked, %c0 : tensor<?xcomplex<ui8>>
  return %count : index
}
