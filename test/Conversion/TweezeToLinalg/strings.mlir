// RUN: tweeze-opt %s --convert-tweeze-to-linalg --cse | FileCheck %s --implicit-check-not=!tweeze.string --implicit-check-not=vector.

// CHECK-LABEL: @hands_bytes_on
// CHECK-SAME: tensor<?xi64> {tweeze.string = "begins", user.tag}
// CHECK-SAME: tensor<?xi64> {tweeze.string = "ends", user.tag}
// CHECK-SAME: %[[BYTES:[a-z0-9]*]]: tensor<?xi8> {tweeze.string = "bytes", user.tag}
// CHECK-SAME: tensor<i32> {user.other}
// CHECK: %[[SPANS:.*]]:2 = linalg.generic
// CHECK: return %[[SPANS]]#0, %[[SPANS]]#1, %[[BYTES]],
func.func private @hands_bytes_on(%text: tensor<?x!tweeze.string> {user.tag}, %at: tensor<i32> {user.other})
    -> tensor<?x!tweeze.string> {
  %0 = tweeze.substr %text, %at, %at unit(utf8) out_of_bounds(clamp)
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  return %0 : tensor<?x!tweeze.string>
}

// CHECK-LABEL: @public_arguments_are_checked
// CHECK: linalg.generic {{.*}} ["reduction"]
func.func @public_arguments_are_checked(%text: tensor<2x!tweeze.string>) {
  return
}

// CHECK-LABEL: @constant
// CHECK-DAG: dense<[0, 2]> : tensor<2xi64>
// CHECK-DAG: dense<[2, 3]> : tensor<2xi64>
// CHECK-DAG: dense<[104, 105, 33]> : tensor<3xi8>
func.func @constant() -> tensor<2x!tweeze.string> {
  %0 = tweeze.constant dense<["hi", "!"]> : tensor<2x!tweeze.string>
  return %0 : tensor<2x!tweeze.string>
}
