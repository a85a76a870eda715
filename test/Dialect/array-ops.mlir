// RUN: tweeze-opt %s | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --emit-bytecode | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --resolve-ranked-shaped-type-result-dims --canonicalize \
// RUN:   | FileCheck %s --check-prefix=CANON

// CHECK-LABEL: @unused
// CHECK: tweeze.concat %{{.*}}, %{{.*}} axis(0) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
// CHECK: tweeze.nonzero %{{.*}} : (tensor<?xi1>) -> tensor<?x1xi64>

// Only the ops that can fail stay.
// CANON-LABEL: @unused
// CANON-NEXT: tweeze.concat {{.*}} : (tensor<2x3xf32>, tensor<2x?xf32>)
// CANON-NEXT: tweeze.nonzero {{.*}} -> tensor<2x1xi64>
// CANON-NEXT: return
func.func @unused(%a: tensor<2x3xf32>, %b: tensor<2x?xf32>, %mask: tensor<?xi1>) {
  %0 = tweeze.concat %a, %a axis(0) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %1 = tweeze.concat %a, %b axis(0) : (tensor<2x3xf32>, tensor<2x?xf32>) -> tensor<4x3xf32>
  %2 = tweeze.nonzero %mask : (tensor<?xi1>) -> tensor<?x1xi64>
  %3 = tweeze.nonzero %mask : (tensor<?xi1>) -> tensor<2x1xi64>
  return
}

// CANON-LABEL: @extents
// CANON-DAG: %[[SUM:.*]] = arith.addi
// CANON-DAG: %[[FOUND:.*]] = tweeze.nonzero
// CANON: %[[COUNT:.*]] = tensor.dim %[[FOUND]]
// CANON: return %[[SUM]], %[[COUNT]]
func.func @extents(%mask: tensor<?xi1>) -> (index, index) {
  %zero = arith.constant 0 : index
  %twice = tweeze.concat %mask, %mask axis(0) : (tensor<?xi1>, tensor<?xi1>) -> tensor<?xi1>
  %sum = tensor.dim %twice, %zero : tensor<?xi1>
  %found = tweeze.nonzero %mask : (tensor<?xi1>) -> tensor<?x1xi64>
  %count = tensor.dim %found, %zero : tensor<?x1xi64>
  return %sum, %count : index, index
}
