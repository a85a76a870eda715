// An op that can fail neither vanishes nor moves. One that cannot is pure.

// RUN: tweeze-opt %s --cse --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @can_fail
// CHECK-COUNT-5: tweeze.gather_nd
// CHECK-COUNT-2: tweeze.substr
// CHECK: tweeze.pack
func.func @can_fail(%table: tensor<?x4xf32>, %ids: tensor<?x1xi32>,
                    %text: tensor<?x!tweeze.string>, %at: tensor<i32>, %each: tensor<?xi32>) {
  %index = tweeze.gather_nd %table[%ids] : (tensor<?x4xf32>, tensor<?x1xi32>) -> tensor<?x4xf32>
  %again = tweeze.gather_nd %table[%ids] : (tensor<?x4xf32>, tensor<?x1xi32>) -> tensor<?x4xf32>
  %empty_table = tweeze.gather_nd %table[%ids] out_of_bounds(clamp)
      : (tensor<?x4xf32>, tensor<?x1xi32>) -> tensor<?x4xf32>
  %batch = tweeze.gather_nd %table[%ids] batch_dims(1) out_of_bounds(zero)
      : (tensor<?x4xf32>, tensor<?x1xi32>) -> tensor<?xf32>
  %result_type = tweeze.gather_nd %table[%ids] out_of_bounds(zero)
      : (tensor<?x4xf32>, tensor<?x1xi32>) -> tensor<2x4xf32>
  %position = tweeze.substr %text, %at, %at
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  %broadcast = tweeze.substr %text, %each, %each out_of_bounds(clamp)
      : (tensor<?x!tweeze.string>, tensor<?xi32>, tensor<?xi32>) -> tensor<?x!tweeze.string>
  %overflow:2 = tweeze.pack %text : (tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<?xi8>)
  return
}

// CHECK-LABEL: @cannot_fail
// CHECK-NOT: = tweeze.
func.func @cannot_fail(%table: tensor<3x4xf32>, %ids: tensor<?x1xi32>,
                       %text: tensor<?x!tweeze.string>, %at: tensor<i32>) {
  %zero = tweeze.gather_nd %table[%ids] out_of_bounds(zero)
      : (tensor<3x4xf32>, tensor<?x1xi32>) -> tensor<?x4xf32>
  %clamp = tweeze.gather_nd %table[%ids] out_of_bounds(clamp)
      : (tensor<3x4xf32>, tensor<?x1xi32>) -> tensor<?x4xf32>
  %known = arith.constant dense<[-3, 3]> : tensor<2xi32>
  %in_range = tweeze.gather_nd %table[%known] out_of_bounds(wrap)
      : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<f32>
  %start = arith.constant dense<0> : tensor<i32>
  %prefix = tweeze.substr %text, %start, %at
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  %wide:2 = tweeze.pack %text : (tensor<?x!tweeze.string>) -> (tensor<?xi64>, tensor<?xi8>)
  return
}

// CHECK-LABEL: @hoisting
// CHECK: tweeze.gather_nd {{.*}} out_of_bounds(zero)
// CHECK: scf.for
// CHECK: tweeze.gather_nd {{.*}} out_of_bounds(error)
func.func @hoisting(%table: tensor<3xf32>, %id: tensor<1xi32>, %n: index, %start: tensor<f32>)
    -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%partial = %start) -> tensor<f32> {
    %stays = tweeze.gather_nd %table[%id] out_of_bounds(error) : (tensor<3xf32>, tensor<1xi32>) -> tensor<f32>
    %moves = tweeze.gather_nd %table[%id] out_of_bounds(zero) : (tensor<3xf32>, tensor<1xi32>) -> tensor<f32>
    %next = arith.addf %stays, %moves : tensor<f32>
    scf.yield %next : tensor<f32>
  }
  return %sum : tensor<f32>
}
