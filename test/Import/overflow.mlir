// Arithmetic on extents fails where it would wrap.

// DEFINE: %{run} = tweeze-run %s --entry

// RUN: %{run} reshape --input '[1, 2]' '[1, 1, -1]' | FileCheck %s --check-prefix=OPEN
// OPEN: [1, 1, 2]
// Modulo 2^64, twice the product of these extents is 2.
// RUN: not %{run} reshape --input '[1, 2]' '[3, 3074457345618258603, -1]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RESHAPE
// RESHAPE: tf.Reshape: shape [2] cannot become [3, 3074457345618258603, -1]
func.func @reshape(%x: tensor<?xi8>, %wanted: tensor<3xi64>) -> tensor<3xi64> {
  %0 = "tf.Reshape"(%x, %wanted) : (tensor<?xi8>, tensor<3xi64>) -> tensor<?x?x?xi8>
  %shape = "tf.Shape"(%0) : (tensor<?x?x?xi8>) -> tensor<3xi64>
  return %shape : tensor<3xi64>
}

// RUN: %{run} twice --input '[1073741823]' | FileCheck %s --check-prefix=FITS
// FITS: [2147483646]
// RUN: not %{run} twice --input '[1073741824]' 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: tf.Shape: shape [2147483648] has an extent above 2147483647
// RUN: not %{run} twice --input '[4611686018427387904]' 2>&1 | FileCheck %s --check-prefix=CONCAT
// CONCAT: concat: the sum of the extents overflows 64 bits
func.func @twice(%size: tensor<1xi64>) -> tensor<1xi32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %half = "tf.Fill"(%size, %zero) : (tensor<1xi64>, tensor<i32>) -> tensor<?xi32>
  %whole = "tf.ConcatV2"(%half, %half, %zero) : (tensor<?xi32>, tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
  %shape = "tf.Shape"(%whole) : (tensor<?xi32>) -> tensor<1xi32>
  return %shape : tensor<1xi32>
}
