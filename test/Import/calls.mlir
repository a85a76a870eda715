// A call checks the extents that its types take for granted.
// RUN: tweeze-run %s --input '[1, 2]' --input '[3, 4, 5]' | FileCheck %s
// RUN: not tweeze-run %s --input '[1]' --input '[3, 4, 5]' 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: not tweeze-run %s --input '[1, 2]' --input '[3]' 2>&1 | FileCheck %s --check-prefix=RESULT

// CHECK:      [1, 2]
// CHECK-NEXT: [3, 4, 5]
// ARGUMENT: an argument has an extent of 1, but its type needs 2
// RESULT: a result has an extent of 1, but its type needs 3

func.func private @both(%x: tensor<2xi32>, %y: tensor<?xi32>) -> (tensor<2xi32>, tensor<*xi32>) {
  %0 = "tf.Identity"(%y) : (tensor<?xi32>) -> tensor<*xi32>
  return %x, %0 : tensor<2xi32>, tensor<*xi32>
}

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> (tensor<2xi32>, tensor<3xi32>) {
  %0:2 = "tf.PartitionedCall"(%x, %y) {f = @both}
      : (tensor<?xi32>, tensor<?xi32>) -> (tensor<2xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<2xi32>, tensor<3xi32>
}
