// RUN: tweeze-opt %s --tweeze-internal-share-values | FileCheck %s

// CHECK-LABEL: @bodies
// CHECK: %[[SUM:.*]] = linalg.map { arith.addf }
// CHECK-NEXT: %[[PRODUCT:.*]] = linalg.map { arith.mulf }
// CHECK-NEXT: return %[[SUM]], %[[PRODUCT]], %[[SUM]]
!t = tensor<4xf32>
func.func @bodies(%x: !t) -> (!t, !t, !t) {
  %0 = linalg.map { arith.addf } ins(%x, %x : !t, !t) outs(%x : !t)
  %1 = linalg.map { arith.mulf } ins(%x, %x : !t, !t) outs(%x : !t)
  %2 = linalg.map { arith.addf } ins(%x, %x : !t, !t) outs(%x : !t)
  %dead = linalg.map { arith.subf } ins(%x, %x : !t, !t) outs(%x : !t)
  return %0, %1, %2 : !t, !t, !t
}

// What a branch computes is not known after it.
// CHECK-LABEL: @scopes
// CHECK-NEXT: %[[OUTER:.*]] = arith.addi
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.muli %[[OUTER]], %[[OUTER]]
// CHECK: arith.muli %[[OUTER]], %[[OUTER]]
func.func @scopes(%x: i32, %flag: i1) -> (i32, i32) {
  %outer = arith.addi %x, %x : i32
  %0 = scf.if %flag -> i32 {
    %inner = arith.addi %x, %x : i32
    %square = arith.muli %inner, %inner : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  %1 = arith.muli %outer, %outer : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @effects
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.load
func.func @effects(%cell: memref<i32>, %x: i32) -> (i32, i32) {
  %0 = memref.load %cell[] : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %1 = memref.load %cell[] : memref<i32>
  return %0, %1 : i32, i32
}
