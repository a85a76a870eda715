// Valid programs that the short paths must leave alone.
// RUN: tweeze-opt %s --split-input-file --tweeze-lower-to-llvm=vector-size=64 | FileCheck %s

// CHECK-LABEL: llvm.func {{.*}}@outside_a_func
// CHECK-NOT: llvm.call
// CHECK: llvm.return
memref.global @cells : memref<10x10xf32> = uninitialized
llvm.func @outside_a_func() {
  %cells = memref.get_global @cells : memref<10x10xf32>
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%cells : memref<10x10xf32>)
  llvm.return
}

// -----

// CHECK-LABEL: llvm.mlir.global private constant @table
// CHECK-NOT: llvm.intr.masked.gather
memref.global "private" constant @table : memref<64x2xi64, 1> = dense<5>
func.func @memory_space(%ids: tensor<100xindex>) -> tensor<100xi64> {
  %table = memref.get_global @table : memref<64x2xi64, 1>
  %0 = tensor.generate {
  ^bb0(%i: index):
    %id = tensor.extract %ids[%i] : tensor<100xindex>
    %found = memref.load %table[%id, %id] : memref<64x2xi64, 1>
    tensor.yield %found : i64
  } : tensor<100xi64>
  return %0 : tensor<100xi64>
}

// -----

// A narrow counter would wrap around when it looks ahead.
// CHECK-LABEL: llvm.func {{.*}}@narrow_counter
// CHECK-NOT: llvm.intr.prefetch
func.func @narrow_counter(%from: tensor<?xi8>, %at: tensor<?xindex>, %to: tensor<?xi8>, %n: i16) -> tensor<?xi8> {
  %c0 = arith.constant 0 : i16
  %c1 = arith.constant 1 : i16
  %0 = scf.forall (%half) in (2) shared_outs(%shared = %to) -> tensor<?xi8> {
    %own = tensor.extract_slice %shared[%half] [32767] [2] : tensor<?xi8> to tensor<32767xi8>
    %done = scf.for %k = %c0 to %n step %c1 iter_args(%part = %own) -> tensor<32767xi8> : i16 {
      %i = arith.index_cast %k : i16 to index
      %start = tensor.extract %at[%i] : tensor<?xindex>
      %piece = tensor.extract_slice %from[%start] [1] [1] : tensor<?xi8> to tensor<1xi8>
      %next = tensor.insert_slice %piece into %part[%i] [1] [1] : tensor<1xi8> into tensor<32767xi8>
      scf.yield %next : tensor<32767xi8>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %done into %shared[%half] [32767] [2] : tensor<32767xi8> into tensor<?xi8>
    }
  }
  return %0 : tensor<?xi8>
}
