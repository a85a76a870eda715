// RUN: tweeze-opt %s --resolve-ranked-shaped-type-result-dims --canonicalize | FileCheck %s

// CHECK-LABEL: @gather_nd
// CHECK-SAME: (%[[TABLE:.*]]: tensor<?x?xf32>, %[[IDS:.*]]: tensor<?x1xi32>)
// CHECK-DAG: %[[ROWS:.*]] = tensor.dim %[[IDS]], %c0
// CHECK-DAG: %[[WIDTH:.*]] = tensor.dim %[[TABLE]], %c1
// CHECK: return %[[ROWS]], %[[WIDTH]]
func.func @gather_nd(%table: tensor<?x?xf32>, %ids: tensor<?x1xi32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tweeze.gather_nd %table[%ids] : (tensor<?x?xf32>, tensor<?x1xi32>) -> tensor<?x?xf32>
  %rows = tensor.dim %0, %c0 : tensor<?x?xf32>
  %width = tensor.dim %0, %c1 : tensor<?x?xf32>
  return %rows, %width : index, index
}

// CHECK-LABEL: @substr
// CHECK-SAME: (%[[TEXT:.*]]: tensor<?x!tweeze.string>, %[[AT:.*]]: tensor<?xi32>)
// CHECK-DAG: %[[STRINGS:.*]] = tensor.dim %[[TEXT]]
// CHECK-DAG: %[[POSITIONS:.*]] = tensor.dim %[[AT]]
// CHECK: %[[STRETCHES:.*]] = arith.cmpi eq, %[[STRINGS]], %c1
// CHECK: %[[COUNT:.*]] = arith.select %[[STRETCHES]], %[[POSITIONS]], %[[STRINGS]]
// CHECK: return %[[COUNT]]
func.func @substr(%text: tensor<?x!tweeze.string>, %at: tensor<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %0 = tweeze.substr %text, %at, %at
      : (tensor<?x!tweeze.string>, tensor<?xi32>, tensor<?xi32>) -> tensor<?x!tweeze.string>
  %count = tensor.dim %0, %c0 : tensor<?x!tweeze.string>
  return %count : index
}
