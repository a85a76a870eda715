// The corners in which an imported op must mean what it means at home.

// DEFINE: %{run} = tweeze-run %s --entry

// RUN: %{run} reshape --input '[]' '[0, -1]' | FileCheck %s --check-prefix=OPEN
// RUN: %{run} reshape --input '[]' '[-1, 4]' | FileCheck %s --check-prefix=CLOSED
// OPEN:   [0, 6]
// CLOSED: [0, 4]
func.func @reshape(%x: tensor<?x2x3xf32>, %shape: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "tf.Reshape"(%x, %shape) : (tensor<?x2x3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = "tf.Shape"(%0) : (tensor<?x?xf32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// RUN: %{run} extremes --input '[0.0, -0.0, NaN, 1, 7]' '[-0.0, 0.0, 1, NaN, -1]' \
// RUN:   | FileCheck %s --check-prefix=EXTREMES
// EXTREMES:      [-0.0, 0.0, NaN, NaN, 7.0]
// EXTREMES-NEXT: [-0.0, 0.0, NaN, NaN, -1.0]
// EXTREMES-NEXT: [0.0, 0.0, 1.0, NaN, 0.0]
// EXTREMES-NEXT: [0.0, 0.0, NaN, 1.0, 6.0]
!five = tensor<5xf32>
func.func @extremes(%x: !five, %y: !five) -> (!five, !five, !five, !five) {
  %0 = "tf.Maximum"(%x, %y) : (!five, !five) -> !five
  %1 = "tf.Minimum"(%x, %y) : (!five, !five) -> !five
  %2 = "tf.Relu"(%y) : (!five) -> !five
  %3 = "tf.Relu6"(%x) : (!five) -> !five
  return %0, %1, %2, %3 : !five, !five, !five, !five
}

// RUN: %{run} truncate --input '[1.007, NaN]' | FileCheck %s --check-prefix=TRUNCATE
// TRUNCATE:      [1.0, NaN]
// TRUNCATE-NEXT: [1.01, NaN]
func.func @truncate(%x: tensor<2xf32>) -> (tensor<2xbf16>, tensor<2xbf16>) {
  %0 = "tf.Cast"(%x) {Truncate = true} : (tensor<2xf32>) -> tensor<2xbf16>
  %1 = "tf.Cast"(%x) {Truncate = false} : (tensor<2xf32>) -> tensor<2xbf16>
  return %0, %1 : tensor<2xbf16>, tensor<2xbf16>
}

// RUN: %{run} onnx | FileCheck %s --check-prefix=ONNX
// ONNX:      [3, -4]
// ONNX-NEXT: 5
// ONNX-NEXT: [0.5]
// ONNX-NEXT: ["elm", ""]
// ONNX-NEXT: [0, 9]
func.func @onnx() -> (tensor<?xi64>, tensor<i64>, tensor<1xf32>, tensor<2x!onnx.String>, tensor<2xi32>) {
  %0 = "onnx.Constant"() {value_ints = [3, -4]} : () -> tensor<2xi64>
  %1 = "onnx.Constant"() {value_int = 5 : si64} : () -> tensor<i64>
  %2 = "onnx.Constant"() {value_floats = [0.5 : f32]} : () -> tensor<*xf32>
  %3 = "onnx.Constant"() {value_strings = ["elm", ""]} : () -> tensor<2x!onnx.String>
  %4 = "onnx.Constant"() {sparse_value = sparse<[[1]], [9]> : tensor<2xi32>} : () -> tensor<2xi32>
  "onnx.Return"(%0, %1, %2, %3, %4)
      : (tensor<2xi64>, tensor<i64>, tensor<*xf32>, tensor<2x!onnx.String>, tensor<2xi32>) -> ()
}
