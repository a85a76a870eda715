// RUN: tweeze-opt %s --tweeze-internal-convert --tweeze-internal-form-kernels \
// RUN:   --tweeze-internal-fuse-producers --cse --tweeze-internal-merge-siblings --cse | FileCheck %s

// CHECK-LABEL: @check_joins_gather
// CHECK-SAME: %[[IDS:[a-z0-9]*]]: tensor<?x1xi32>
// CHECK: linalg.generic {{.*}} outs(%{{.*}}, %{{.*}} : tensor<?x8xf32>, tensor<i64>)
// CHECK: tensor.extract %[[IDS]]
// CHECK-NOT: tensor.extract %[[IDS]]
// CHECK: linalg.yield
// CHECK-NOT: linalg.generic
func.func @check_joins_gather(%table: tensor<?x8xf32>, %ids: tensor<?x1xi32>) -> tensor<?x8xf32> {
  %0 = tweeze.gather_nd %table[%ids] : (tensor<?x8xf32>, tensor<?x1xi32>) -> tensor<?x8xf32>
  return %0 : tensor<?x8xf32>
}

// CHECK-LABEL: @empty_rows_are_still_checked
// CHECK: %[[MERGED:.*]]:2 = linalg.generic
// CHECK: scf.yield %[[MERGED]]#1
// CHECK-NEXT: else
// CHECK-NEXT: linalg.generic {{.*}} ["reduction"]
func.func @empty_rows_are_still_checked(%table: tensor<?x?xf32>, %ids: tensor<?x1xi32>) -> tensor<?x?xf32> {
  %0 = tweeze.gather_nd %table[%ids] : (tensor<?x?xf32>, tensor<?x1xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// One loop finds pos, for the check and for the cut, and one finds the end.
// Each has one inside it, which skips whole blocks.
// CHECK-LABEL: @stepping_is_shared
// CHECK: linalg.generic {{.*}} ["reduction"]
// CHECK-COUNT-4: scf.while
// CHECK-NOT: scf.while
// CHECK: linalg.yield
// CHECK-NOT: linalg.generic
func.func private @stepping_is_shared(%text: tensor<?x!tweeze.string>) -> tensor<?x!tweeze.string> {
  %five = arith.constant dense<5> : tensor<i32>
  %0 = tweeze.substr %text, %five, %five unit(utf8)
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  return %0 : tensor<?x!tweeze.string>
}

// A kernel that never runs cannot take a check along.
// CHECK-LABEL: @rows_known_to_be_empty
// CHECK: linalg.generic {{.*}} outs(%{{[^ ]*}} : tensor<i64>)
// CHECK: linalg.generic {{.*}} outs(%{{[^ ]*}} : tensor<?x0xf32>)
// CHECK-NOT: linalg.generic
func.func @rows_known_to_be_empty(%table: tensor<?x0xf32>, %ids: tensor<?x1xi32>) -> tensor<?x0xf32> {
  %0 = tweeze.gather_nd %table[%ids] : (tensor<?x0xf32>, tensor<?x1xi32>) -> tensor<?x0xf32>
  return %0 : tensor<?x0xf32>
}
