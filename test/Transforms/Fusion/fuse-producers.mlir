// RUN: tweeze-opt %s --tweeze-internal-convert --tweeze-internal-form-kernels \
// RUN:   --tweeze-internal-fuse-producers --cse | FileCheck %s

// CHECK-LABEL: @indices_gather_and_consumer
// CHECK: linalg.generic
// CHECK: arith.muli
// CHECK: scf.if
// CHECK: math.exp
// CHECK-NOT: linalg.generic
func.func @indices_gather_and_consumer(%table: tensor<?x8xf32>, %ids: tensor<?x1xi32>) -> tensor<?x8xf32> {
  %squares = arith.muli %ids, %ids : tensor<?x1xi32>
  %rows = tweeze.gather_nd %table[%squares] out_of_bounds(zero)
      : (tensor<?x8xf32>, tensor<?x1xi32>) -> tensor<?x8xf32>
  %0 = math.exp %rows : tensor<?x8xf32>
  return %0 : tensor<?x8xf32>
}

// A matmul reads each element many times.
// CHECK-LABEL: @not_into_repeated_reads
// CHECK: %[[EXPONENTIALS:.*]] = linalg.generic
// CHECK: linalg.generic
// CHECK: tensor.extract %[[EXPONENTIALS]]
func.func @not_into_repeated_reads(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %exp = math.exp %x : tensor<8x8xf32>
  %0 = linalg.matmul ins(%exp, %x : tensor<8x8xf32>, tensor<8x8xf32>) outs(%x : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %0 : tensor<8x8xf32>
}

// A gather may read one string a million times, and stepping through it is slow.
// CHECK-LABEL: @not_loops_into_gathers
// CHECK: %[[SPANS:.*]]:2 = linalg.generic
// CHECK: scf.while
// CHECK: linalg.generic
// CHECK: tensor.extract %[[SPANS]]#0
func.func private @not_loops_into_gathers(%text: tensor<?x!tweeze.string>, %at: tensor<i32>,
                                          %ids: tensor<?x1xi32>) -> tensor<?x!tweeze.string> {
  %cut = tweeze.substr %text, %at, %at unit(utf8) out_of_bounds(clamp)
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  %0 = tweeze.gather_nd %cut[%ids] out_of_bounds(zero)
      : (tensor<?x!tweeze.string>, tensor<?x1xi32>) -> tensor<?x!tweeze.string>
  return %0 : tensor<?x!tweeze.string>
}

// CHECK-LABEL: @into_one_read
// CHECK-NOT: linalg.generic
// CHECK: math.exp %{{.*}} : f32
func.func @into_one_read(%x: tensor<8xf32>, %i: index) -> f32 {
  %exp = math.exp %x : tensor<8xf32>
  %0 = tensor.extract %exp[%i] : tensor<8xf32>
  return %0 : f32
}
