// RUN: tweeze-opt %s --tweeze-internal-allocate-early | FileCheck %s

// CHECK-LABEL: @passes_a_check
// CHECK-NEXT:    arith.muli
// CHECK-NEXT:    memref.alloc({{.*}}) : memref<?xf32>
// CHECK-NEXT:    memref.alloc() : memref<index>
func.func @passes_a_check(%n: index) -> memref<?xf32> {
  %first = memref.alloc() : memref<index>
  memref.store %n, %first[] : memref<index>
  memref.dealloc %first : memref<index>
  %size = arith.muli %n, %n : index
  %result = memref.alloc(%size) : memref<?xf32>
  return %result : memref<?xf32>
}

// CHECK-LABEL: @stops
// CHECK-NEXT:    memref.dealloc
// CHECK-NEXT:    memref.alloc()
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    memref.alloc(%
func.func @stops(%old: memref<8xf32>, %size: memref<index>) -> (memref<8xf32>, memref<?xf32>) {
  memref.dealloc %old : memref<8xf32>
  %n = memref.load %size[] : memref<index>
  %after_the_free = memref.alloc() : memref<8xf32>
  %after_the_load = memref.alloc(%n) : memref<?xf32>
  return %after_the_free, %after_the_load : memref<8xf32>, memref<?xf32>
}
