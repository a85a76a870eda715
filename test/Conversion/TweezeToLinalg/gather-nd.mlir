// RUN: tweeze-opt %s --convert-tweeze-to-linalg --cse | FileCheck %s --check-prefixes=CHECK,CPU --implicit-check-not=tweeze.gather_nd
// RUN: tweeze-opt %s --convert-tweeze-to-linalg=target=gpu --cse | FileCheck %s --check-prefixes=CHECK,GPU

// CHECK-LABEL: @default
// CHECK-SAME: (%[[TABLE:.*]]: tensor<9x4xf32>, %[[IDS:.*]]: tensor<?x1xi64>)
// CPU: linalg.generic {{.*}} ["reduction"]
// CPU: arith.minsi
// GPU-NOT: "reduction"
// CHECK: linalg.generic {{.*}} ["parallel", "parallel"]
// CHECK: %[[ID:.*]] = tensor.extract %[[IDS]]
// CHECK: %[[VALID:.*]] = arith.cmpi ult, %[[ID]], %c9
// CHECK: scf.if %[[VALID]]
// CHECK: tensor.extract %[[TABLE]]
func.func @default(%table: tensor<9x4xf32>, %ids: tensor<?x1xi64>) -> tensor<?x4xf32> {
  %0 = tweeze.gather_nd %table[%ids] : (tensor<9x4xf32>, tensor<?x1xi64>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// A table that is known not to be empty needs neither check nor branch.
// CHECK-LABEL: @clamp
// CHECK-NOT: {{reduction|scf.if}}
// CHECK: arith.maxsi
// CHECK: arith.minui
// CHECK-NOT: scf.if
// CHECK: return
func.func @clamp(%table: tensor<9xf32>, %ids: tensor<?x1xi32>) -> tensor<?xf32> {
  %0 = tweeze.gather_nd %table[%ids] out_of_bounds(clamp) : (tensor<9xf32>, tensor<?x1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @unsigned
// CHECK-SAME: tensor<9xi16> {tweeze.unsigned}
// CHECK-SAME: tensor<?x1xi8> {tweeze.unsigned}
// CHECK-SAME: -> (tensor<?xi16> {tweeze.unsigned}, tensor<{{[0-9]+}}xi64> {tweeze.status})
// CHECK-NOT: bitcast
// CHECK: arith.extui
func.func @unsigned(%table: tensor<9xui16>, %ids: tensor<?x1xui8>) -> tensor<?xui16> {
  %0 = tweeze.gather_nd %table[%ids] out_of_bounds(zero) : (tensor<9xui16>, tensor<?x1xui8>) -> tensor<?xui16>
  return %0 : tensor<?xui16>
}
