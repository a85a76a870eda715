// RUN: tweeze-opt %s --tweeze-internal-form-kernels | FileCheck %s

// CHECK-LABEL: @reads_see_through_views
// CHECK-SAME: (%[[X:.*]]: tensor<9xf32>)
// CHECK-NOT: {{extract_slice|expand_shape}}
// CHECK: linalg.generic {{.*}} outs(
// CHECK: tensor.extract %[[X]]
// CHECK: arith.negf %{{.*}} : f32
func.func @reads_see_through_views(%x: tensor<9xf32>) -> tensor<2x2xf32> {
  %odd = tensor.extract_slice %x[1] [4] [2] : tensor<9xf32> to tensor<4xf32>
  %square = tensor.expand_shape %odd [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %0 = arith.negf %square : tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @reduction_keeps_its_bounds
// CHECK-SAME: (%[[X:.*]]: tensor<3x4xf32>, %[[START:.*]]: tensor<3xf32>)
// CHECK: %[[BOUNDS:.*]] = tensor.empty() : tensor<3x4xi8>
// CHECK: linalg.generic {{.*}} ins(%[[BOUNDS]] : {{.*}}) outs(%[[START]] :
// CHECK: tensor.extract %[[X]]
func.func @reduction_keeps_its_bounds(%x: tensor<3x4xf32>, %start: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.reduce { arith.addf } ins(%x : tensor<3x4xf32>) outs(%start : tensor<3xf32>) dimensions = [1]
  return %0 : tensor<3xf32>
}
