// The syntax, effects and types of the ops beside gather_nd and substr.

// RUN: tweeze-opt %s | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --mlir-print-op-generic | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --emit-bytecode | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --resolve-ranked-shaped-type-result-dims --canonicalize \
// RUN:   | FileCheck %s --check-prefix=CANON

!Strings = tensor<?x!tweeze.string>

// CHECK-LABEL: @can_fail
// CHECK-NEXT: tweeze.require %{{.*}}, kind(overflow), "{values} > {bound}" values(%{{.*}}, %{{.*}}) bound(%{{.*}}) : i1
// CHECK-NEXT: tweeze.length %{{.*}} unit(utf8) :
// CHECK-NEXT: tweeze.equal
// CHECK-NEXT: tweeze.to_number
// CHECK-NEXT: tweeze.decode_raw %{{.*}} byte_order(big) :
// CHECK-NEXT: tweeze.lookup
// CHECK-NEXT: tweeze.scatter_nd %{{.*}}, %{{.*}}, %{{.*}} batch_dims(1) out_of_bounds(zero) :
// CANON-LABEL: @can_fail
// CANON-NEXT: tweeze.require
// CANON-COUNT-6: = tweeze.
func.func @can_fail(%s: !Strings, %t: !Strings, %ok: i1, %n: index,
                    %ids: tensor<3x1xi32>, %values: tensor<3xf32>, %shape: tensor<2xi64>) {
  tweeze.require %ok, kind(overflow), "{values} > {bound}" values(%n, %n) bound(%n) : i1
  %narrow = tweeze.length %s unit(utf8) : (!Strings) -> tensor<?xi32>
  %broadcast = tweeze.equal %s, %t : (!Strings, !Strings) -> tensor<?xi1>
  %text = tweeze.to_number %s : (!Strings) -> tensor<?xui8>
  %size = tweeze.decode_raw %s byte_order(big) : (!Strings) -> tensor<?x2xf32>
  %result_type = tweeze.lookup %s, %t : (!Strings, !Strings) -> tensor<2xi64>
  %extents = tweeze.scatter_nd %ids, %values, %shape batch_dims(1) out_of_bounds(zero)
      : (tensor<3x1xi32>, tensor<3xf32>, tensor<2xi64>) -> tensor<3x?xf32>
  return
}

// CHECK-LABEL: @cannot_fail
// CHECK: tweeze.to_number %{{.*}} default(%{{.*}}) :
// CHECK: tweeze.lookup %{{.*}}, %{{.*}} default(%{{.*}}) :
// CANON-LABEL: @cannot_fail
// CANON-NEXT: return
func.func @cannot_fail(%s: !Strings, %one: tensor<!tweeze.string>, %default: tensor<i64>,
                       %ids: tensor<3x1xi32>, %values: tensor<3xf32>) {
  %true = arith.constant true
  tweeze.require %true, kind(invalid_value), "never" : i1
  %0 = tweeze.length %s : (!Strings) -> tensor<?xi64>
  %1 = tweeze.equal %s, %one : (!Strings, tensor<!tweeze.string>) -> tensor<?xi1>
  %2 = tweeze.to_number %s default(%default) : (!Strings, tensor<i64>) -> tensor<?xi64>
  %3 = tweeze.lookup %s, %s default(%default) : (!Strings, !Strings, tensor<i64>) -> tensor<?xi64>
  %shape = arith.constant dense<4> : tensor<1xi64>
  %4 = tweeze.scatter_nd %ids, %values, %shape out_of_bounds(clamp)
      : (tensor<3x1xi32>, tensor<3xf32>, tensor<1xi64>) -> tensor<4xf32>
  return
}

// A constant shape that does not fit is left to fail at run time.
// CANON-LABEL: @refinement
// CANON: tweeze.decode_raw {{.*}} -> tensor<2x?xi8>
// CANON: tweeze.scatter_nd {{.*}} -> tensor<4x5xf32>
// CANON: tweeze.scatter_nd {{.*}} -> tensor<?x5xf32>
func.func @refinement(%pair: tensor<2x!tweeze.string>, %ids: tensor<3x1xi32>, %rows: tensor<3x5xf32>) {
  %s = tensor.cast %pair : tensor<2x!tweeze.string> to !Strings
  %0 = tweeze.decode_raw %s : (!Strings) -> tensor<?x?xi8>
  %fits = arith.constant dense<[4, 5]> : tensor<2xi64>
  %1 = tweeze.scatter_nd %ids, %rows, %fits
      : (tensor<3x1xi32>, tensor<3x5xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %clashes = arith.constant dense<[4, 6]> : tensor<2xi64>
  %2 = tweeze.scatter_nd %ids, %rows, %clashes
      : (tensor<3x1xi32>, tensor<3x5xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// CANON-LABEL: @reification
// CANON-SAME: (%[[S:.*]]: tensor<?x!tweeze.string>, %{{.*}}, %{{.*}}, %[[N:.*]]: index)
// CANON: %[[SIZE:.*]] = tensor.dim %[[S]]
// CANON: return %[[SIZE]], %[[N]]
func.func @reification(%s: !Strings, %ids: tensor<3x1xi32>, %values: tensor<3xf32>, %n: index)
    -> (index, index) {
  %c0 = arith.constant 0 : index
  %lengths = tweeze.length %s : (!Strings) -> tensor<?xi64>
  %shape = tensor.from_elements %n : tensor<1xindex>
  %sums = tweeze.scatter_nd %ids, %values, %shape
      : (tensor<3x1xi32>, tensor<3xf32>, tensor<1xindex>) -> tensor<?xf32>
  %0 = tensor.dim %lengths, %c0 : tensor<?xi64>
  %1 = tensor.dim %sums, %c0 : tensor<?xf32>
  return %0, %1 : index, index
}
