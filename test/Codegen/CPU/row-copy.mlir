// DEFINE: %{schedule} = tweeze-opt %s --tweeze-internal-schedule-for-cpu
// RUN: %{schedule}=prefetch-results=false | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %{schedule}=prefetch-results=true | FileCheck %s --check-prefixes=CHECK,AHEAD

#same = affine_map<(i, j) -> (i, j)>

// The copy is under the row's check, and a row that fails it is filled.
// CHECK-LABEL: func.func private @long_rows.task(
// CHECK: %[[VALID:.*]] = arith.cmpi ult
// CHECK: scf.if %[[VALID]]
// CHECK: %[[ROW:.*]] = memref.subview {{.*}} memref<100x2048xf32> to
// CHECK: memref.copy %[[ROW]],
// CHECK: } else {
// CHECK: memref.store
func.func @long_rows(%table: memref<100x2048xf32>, %ids: memref<10xindex>) -> memref<10x2048xf32> {
  %count = arith.constant 100 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.alloc() : memref<10x2048xf32>
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]}
      outs(%rows : memref<10x2048xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %id = memref.load %ids[%i] : memref<10xindex>
    %valid = arith.cmpi ult, %id, %count : index
    %picked = scf.if %valid -> f32 {
      %element = memref.load %table[%id, %j] : memref<100x2048xf32>
      scf.yield %element : f32
    } else {
      scf.yield %zero : f32
    }
    linalg.yield %picked : f32
  }
  return %rows : memref<10x2048xf32>
}

// CHECK-LABEL: func.func private @middling_rows.task(
// PLAIN-NOT: {{memref.prefetch|vector.store}}
// PLAIN: memref.copy
// AHEAD-NOT: memref.copy
// AHEAD: memref.prefetch {{.*}} memref<10x512xf32>
// AHEAD: vector.store
func.func @middling_rows(%table: memref<10x512xf32>) -> memref<10x512xf32> {
  %rows = memref.alloc() : memref<10x512xf32>
  linalg.copy ins(%table : memref<10x512xf32>) outs(%rows : memref<10x512xf32>)
  return %rows : memref<10x512xf32>
}

// CHECK-LABEL: func.func private @computed_rows.task(
// PLAIN-NOT: {{memref.prefetch|memref.copy}}
// AHEAD: memref.prefetch
// CHECK: math.absf {{.*}} vector<16xf32>
// CHECK-NOT: memref.copy
func.func @computed_rows(%table: memref<10x2048xf32>) -> memref<10x2048xf32> {
  %rows = memref.alloc() : memref<10x2048xf32>
  linalg.abs ins(%table : memref<10x2048xf32>) outs(%rows : memref<10x2048xf32>)
  return %rows : memref<10x2048xf32>
}
