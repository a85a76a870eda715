// RUN: tweeze-opt %s --inline --resolve-ranked-shaped-type-result-dims --canonicalize | FileCheck %s

func.func private @pick(%table: tensor<?x?xf32>, %ids: tensor<?x1xi64>) -> tensor<?x?xf32> {
  %rows = tweeze.gather_nd %table[%ids] out_of_bounds(zero)
      : (tensor<?x?xf32>, tensor<?x1xi64>) -> tensor<?x?xf32>
  return %rows : tensor<?x?xf32>
}

// Once the call is inlined, the extent comes from an operand and the op is dead.
// CHECK-LABEL: func.func @count(%{{.*}}: tensor<?x?xf32>,
// CHECK-SAME:    %[[IDS:.*]]: tensor<?x1xi64>)
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT:    %[[COUNT:.*]] = tensor.dim %[[IDS]], %[[ZERO]]
// CHECK-NEXT:    return %[[COUNT]]
func.func @count(%table: tensor<?x?xf32>, %ids: tensor<?x1xi64>) -> index {
  %zero = arith.constant 0 : index
  %rows = call @pick(%table, %ids) : (tensor<?x?xf32>, tensor<?x1xi64>) -> tensor<?x?xf32>
  %count = tensor.dim %rows, %zero : tensor<?x?xf32>
  return %count : index
}
