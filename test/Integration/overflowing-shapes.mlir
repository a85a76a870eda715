// Static extents whose product overflows give valid IR, and a failure.

// RUN: tweeze-opt %s --tweeze-import --convert-tweeze-to-linalg | tweeze-opt -o /dev/null
// DEFINE: %{fail} = not tweeze-run %s --entry

// RUN: %{fail} reshape --input '[1]' 2>&1 | FileCheck %s --check-prefix=RESHAPE
// RESHAPE: tf.Reshape: shape [1] cannot become [4611686018427387904, 3]
func.func @reshape(%x: tensor<?xi8>) -> tensor<?x?xi8> {
  %shape = arith.constant dense<[4611686018427387904, 3]> : tensor<2xi64>
  %0 = "tf.Reshape"(%x, %shape) : (tensor<?xi8>, tensor<2xi64>) -> tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

// Its size wraps to 0, which must not pass for small enough for the stack.
// RUN: %{fail} scratch --input 99999 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: %{fail} scratch --input 99999 --device cuda-sim 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: overflows 64 bits
!square = tensor<4294967296x4294967296xi8>
func.func @scratch(%i: index) -> i8 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i8
  %empty = tensor.empty() : !square
  %written = tensor.insert %one into %empty[%i, %i] : !square
  %read = tensor.extract %written[%c0, %i] : !square
  return %read : i8
}
