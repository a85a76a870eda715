// RUN: tweeze-opt %s --tweeze-internal-free-early | FileCheck %s

func.func private @measure(memref<8xi8>) -> index
func.func private @view(memref<8xi8>) -> memref<8xi8>

// CHECK-LABEL: @scalar_is_no_alias
// CHECK: call @measure
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: arith.addi
func.func @scalar_is_no_alias() -> (index, index) {
  %buffer = memref.alloc() : memref<8xi8>
  %size = call @measure(%buffer) : (memref<8xi8>) -> index
  %twice = arith.addi %size, %size : index
  memref.dealloc %buffer : memref<8xi8>
  return %size, %twice : index, index
}

// CHECK-LABEL: @through_aliases
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: arith.addi
func.func @through_aliases(%which: i1, %other: memref<8xi8>, %i: index) -> i8 {
  %buffer = memref.alloc() : memref<8xi8>
  %either = scf.if %which -> memref<8xi8> {
    scf.yield %buffer : memref<8xi8>
  } else {
    scf.yield %other : memref<8xi8>
  }
  %view = call @view(%either) : (memref<8xi8>) -> memref<8xi8>
  %byte = memref.load %view[%i] : memref<8xi8>
  %twice = arith.addi %byte, %byte : i8
  memref.dealloc %buffer : memref<8xi8>
  return %twice : i8
}
