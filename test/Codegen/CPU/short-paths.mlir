// DEFINE: %{lower} = tweeze-opt %s -o /dev/null --mlir-print-ir-before=tweeze-internal-lower-expand-shape
// RUN: %{lower} --tweeze-lower-to-llvm='core-cache-size=1048576 vector-size=64 internal-prefetch-results' 2>&1 | FileCheck %s
// RUN: %{lower} --tweeze-lower-to-llvm=vector-size=32 2>&1 | FileCheck %s --check-prefix=NARROW --implicit-check-not=vector.gather

// CHECK-LABEL: func.func private @points.body.task
// CHECK: memref.prefetch %{{.*}} : memref<?xi32>
// CHECK: vector.load {{.*}} vector<32xi32>
// CHECK: arith.cmpi ult, {{.*}} : vector<16xi32>
// CHECK: %[[PASSED:.*]] = vector.reduction <and>
// CHECK: scf.if %[[PASSED]]
// CHECK: vector.gather {{.*}} vector<16xi32>, vector<16xi1>
// CHECK-LABEL: func.func private @points.body(
func.func @points(%table: tensor<?x?xf32>, %at: tensor<?x2xi32>) -> tensor<?xf32> {
  %0 = tweeze.gather_nd %table[%at] : (tensor<?x?xf32>, tensor<?x2xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// Sixteen lanes of 8 bytes would take two gather instructions.
// CHECK-LABEL: func.func private @wide_points.body.task
// CHECK-NOT: vector.gather
// CHECK: vector.from_elements {{.*}} : vector<16xf64>
// CHECK-LABEL: func.func private @wide_points.body(
func.func @wide_points(%table: tensor<?x?xf64>, %at: tensor<?x2xi32>) -> tensor<?xf64> {
  %0 = tweeze.gather_nd %table[%at] : (tensor<?x?xf64>, tensor<?x2xi32>) -> tensor<?xf64>
  return %0 : tensor<?xf64>
}

// Without gathers, the lanes are loaded one by one, and need no mask.
// NARROW-LABEL: func.func private @deep_points.body.task
// NARROW-COUNT-16: vector.load {{.*}} vector<4xi32>
// NARROW: vector.reduction <and>
// NARROW-NOT: arith.select
// NARROW: vector.from_elements {{.*}} : vector<16xf32>
// NARROW-LABEL: func.func private @deep_points.body(
func.func @deep_points(%table: tensor<?x?x?x?xf32>, %at: tensor<?x4xi32>) -> tensor<?xf32> {
  %0 = tweeze.gather_nd %table[%at] : (tensor<?x?x?x?xf32>, tensor<?x4xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// Two powers of two overlap, since LLVM would take a vector of 13 apart.
// NARROW-LABEL: func.func private @odd_rows.body.task
// NARROW: vector.store {{.*}}, %c0] : memref<?x13xf32>, vector<8xf32>
// NARROW: vector.store {{.*}}, %c5] : memref<?x13xf32>, vector<8xf32>
// NARROW-NOT: vector<13xf32>
// NARROW-LABEL: func.func private @odd_rows.body(
func.func @odd_rows(%table: tensor<?x13xf32>, %at: tensor<?x1xi32>) -> tensor<?x13xf32> {
  %0 = tweeze.gather_nd %table[%at] : (tensor<?x13xf32>, tensor<?x1xi32>) -> tensor<?x13xf32>
  return %0 : tensor<?x13xf32>
}

// A first register, aligned ones and a last one.
// NARROW-LABEL: func.func private @plain_rows.body.task
// NARROW: memref.extract_strided_metadata
// NARROW: vector.store {{.*}} vector<8xf32>
// NARROW: scf.for {{.*}} step %c8
// NARROW-COUNT-2: vector.store {{.*}} vector<8xf32>
// NARROW-LABEL: func.func private @plain_rows.body(
func.func @plain_rows(%table: tensor<?x?xf32>, %at: tensor<?x1xi32>) -> tensor<?x?xf32> {
  %0 = tweeze.gather_nd %table[%at] : (tensor<?x?xf32>, tensor<?x1xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// Spans of 32 bits are cut as such, and the first pass carries only a flag.
// CHECK-LABEL: func.func private @narrow_spans.body.task
// CHECK: scf.for {{.*}} -> (i1)
// CHECK-NOT: i64
// CHECK: memref.store {{.*}} : memref<?xi32>
// CHECK-NOT: i64
// CHECK: scf.yield {{.*}} : i1
// CHECK: arith.minsi {{.*}} : i64
// CHECK-LABEL: func.func private @narrow_spans.body(
func.func @narrow_spans(%offsets: tensor<?xi32>, %bytes: tensor<?xi8>, %pos: tensor<i32>) -> tensor<?xi32> {
  %text = tweeze.from_offsets %offsets, %bytes : (tensor<?xi32>, tensor<?xi8>) -> tensor<?x!tweeze.string>
  %cut = tweeze.substr %text, %pos, %pos
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  %0:3 = tweeze.to_spans %cut : (tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<?xi32>, tensor<?xi8>)
  return %0#1 : tensor<?xi32>
}

// Four rows, each padded to four elements, fill a vector.
// CHECK-LABEL: func.func private @narrow_rows.body.task
// CHECK-COUNT-8: vector.load {{.*}} : memref<?xf32>, vector<4xf32>
// CHECK: arith.mulf {{.*}} : vector<16xf32>
// CHECK: vector.store {{.*}} vector<12xf32>
// CHECK-LABEL: func.func private @narrow_rows.body(
!pixels = tensor<?x3xf32>
!images = tensor<?x?x?x3xf32>
func.func @narrow_rows(%a: !images, %b: !images, %at: tensor<?x3xi32>) -> !pixels {
  %0 = tweeze.gather_nd %a[%at] : (!images, tensor<?x3xi32>) -> !pixels
  %1 = tweeze.gather_nd %b[%at] out_of_bounds(clamp) : (!images, tensor<?x3xi32>) -> !pixels
  %2 = arith.mulf %0, %1 : !pixels
  return %2 : !pixels
}

// The copy for equal shapes reads the positions as vectors.
// CHECK-LABEL: func.func private @per_row.body.task
// CHECK: vector.load {{.*}} : memref<?xi32>, vector<8xi32>
// CHECK-LABEL: func.func private @per_row.body(
func.func @per_row(%offsets: tensor<?xi64>, %bytes: tensor<?xi8>, %pos: tensor<?xi32>) -> tensor<?x!tweeze.string> {
  %text = tweeze.from_offsets %offsets, %bytes : (tensor<?xi64>, tensor<?xi8>) -> tensor<?x!tweeze.string>
  %0 = tweeze.substr %text, %pos, %pos out_of_bounds(clamp)
      : (tensor<?x!tweeze.string>, tensor<?xi32>, tensor<?xi32>) -> tensor<?x!tweeze.string>
  return %0 : tensor<?x!tweeze.string>
}

// Where all of a block's strings are short, none is tested or calls memcpy.
// CHECK-LABEL: func.func private @pack.body.task
// CHECK: scf.while
// CHECK: scf.for
// CHECK-NOT: memref.copy
// CHECK: memref.prefetch {{.*}} : memref<?xi8>
// CHECK-NOT: memref.copy
// CHECK: vector.transfer_write
// CHECK-NOT: memref.copy
// CHECK: scf.for
// CHECK: memref.copy
func.func @pack(%text: tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<?xi8>) {
  %0:2 = tweeze.pack %text : (tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<?xi8>)
  return %0#0, %0#1 : tensor<?xi32>, tensor<?xi8>
}

// A field of digits reaches its store without a loop.
// CHECK-LABEL: func.func private @field.body.task
// CHECK: scf.execute_region
// CHECK-NOT: {{scf.(for|while)}}
// CHECK: memref.store {{.*}} : memref<?xi32>
// CHECK: llvm.load volatile
// CHECK: scf.while
// CHECK-LABEL: func.func private @field.body(
func.func @field(%text: tensor<?x!tweeze.string>) -> tensor<?xi32> {
  %two = arith.constant dense<2> : tensor<i32>
  %cut = tweeze.substr %text, %two, %two
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  %0 = tweeze.to_number %cut : (tensor<?x!tweeze.string>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// The sum stays in registers.
// CHECK-LABEL: func.func private @bag.body.task
// CHECK: scf.for {{.*}} -> (i64, vector<16xf32>, vector<4xf32>)
// CHECK-NOT: vector.store
// CHECK: scf.yield {{.*}} : i64, vector<16xf32>, vector<4xf32>
// CHECK-LABEL: func.func private @bag.body(
func.func @bag(%table: tensor<?x20xf32>, %ids: tensor<100x?x1xi64>, %start: tensor<100x20xf32>) -> tensor<100x20xf32> {
  %rows = tweeze.gather_nd %table[%ids] : (tensor<?x20xf32>, tensor<100x?x1xi64>) -> tensor<100x?x20xf32>
  %0 = linalg.reduce { arith.addf } ins(%rows : tensor<100x?x20xf32>) outs(%start : tensor<100x20xf32>) dimensions = [1]
  return %0 : tensor<100x20xf32>
}

// The sum starts from its fill, which needs no pass of its own.
// CHECK-LABEL: func.func private @filled.body.task
// CHECK: arith.constant dense<2.500000e+00> : vector<16xf32>
// CHECK: arith.addf {{.*}} : vector<16xf32>
// CHECK-NOT: func.func private @filled.body.task
// CHECK-LABEL: func.func private @filled.body(
func.func @filled(%table: tensor<?x16xf32>, %ids: tensor<100x8x1xi64>) -> tensor<100x16xf32> {
  %rows = tweeze.gather_nd %table[%ids] : (tensor<?x16xf32>, tensor<100x8x1xi64>) -> tensor<100x8x16xf32>
  %element = arith.constant 2.5 : f32
  %empty = tensor.empty() : tensor<100x16xf32>
  %start = linalg.fill ins(%element : f32) outs(%empty : tensor<100x16xf32>) -> tensor<100x16xf32>
  %0 = linalg.reduce { arith.addf } ins(%rows : tensor<100x8x16xf32>) outs(%start : tensor<100x16xf32>) dimensions = [1]
  return %0 : tensor<100x16xf32>
}

// CHECK-LABEL: func.func private @characters.body.task
// CHECK: memref.prefetch {{.*}} : memref<?xi8>
// CHECK: vector.transfer_read {{.*}} : memref<?xi8>, vector<32xi8>
// CHECK-LABEL: func.func private @characters.body(
func.func @characters(%text: tensor<?x!tweeze.string>, %pos: tensor<i32>) -> tensor<?x!tweeze.string> {
  %0 = tweeze.substr %text, %pos, %pos unit(utf8)
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  return %0 : tensor<?x!tweeze.string>
}
