// The importer's output runs, and so does its input.
// RUN: tweeze-opt %s --tweeze-import -o %t
// RUN: FileCheck %s --implicit-check-not='= "' \
// RUN:   --implicit-check-not=tensor.gather --implicit-check-not=unrealized < %t

// RUN: tweeze-run %t --input '[[2], [0]]' | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: not tweeze-run %s --input '[[1], [3]]' 2>&1 | FileCheck %s --check-prefix=BAD

!strings = tensor<?x!tf_type.string>

// CHECK-LABEL: func.func private @cut(%{{.*}}: tensor<?x!tweeze.string>)
// CHECK:         tweeze.substr {{.*}} unit(utf8)
func.func private @cut(%words: !strings) -> !strings attributes {tf._input_shapes = [#tf_type.shape<?>]} {
  %one = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %length = "tf.StringLength"(%words) {unit = "UTF8_CHAR"} : (!strings) -> tensor<?xi32>
  %last = "tf.Sub"(%length, %one) : (tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
  %cut = "tf.Substr"(%words, %last, %length) {unit = "UTF8_CHAR"} : (!strings, tensor<?xi32>, tensor<?xi32>) -> !strings
  return %cut : !strings
}

// CHECK-LABEL: func.func @main
func.func @main(%ids: tensor<?x1xi64>) -> (
    !strings, tensor<?x2x!tf_type.string>, tensor<3xi32>, tensor<?x2xi32>, tensor<*xi32>,
    tensor<?x3x1xi32>, tensor<?x3xi32>, tensor<?xi8>) {
  %words = "tf.Const"() <{value = dense<["aä7", "", "é5"]> : tensor<3x!tf_type.string>}> : () -> tensor<3x!tf_type.string>
  // CHECK: tweeze.gather_nd {{.*}} out_of_bounds(error)
  // BAD: run.mlir:[[@LINE+1]]:{{[0-9]+}}: gather_nd: indices[1] = [3] is outside params shape [3]
  %picked = "tf.GatherNd"(%words, %ids) <{bad_indices_policy = "ERROR"}> : (tensor<3x!tf_type.string>, tensor<?x1xi64>) -> !strings
  // OUT: ["5", "7"]
  %digits = "tf.PartitionedCall"(%picked) <{f = @cut}> : (!strings) -> !strings
  // OUT-NEXT{LITERAL}: [["é5", "5"], ["aä7", "7"]]
  %pairs = "tf.Pack"(%picked, %digits) <{axis = -1}> : (!strings, !strings) -> tensor<?x2x!tf_type.string>

  %numbers = "tf.StringToNumber"(%digits) {out_type = i32} : (!strings) -> tensor<?xi32>
  %shape = "tf.Shape"(%words) : (tensor<3x!tf_type.string>) -> tensor<1xi64>
  // CHECK: tweeze.scatter_nd {{.*}} out_of_bounds(zero)
  // OUT-NEXT: [7, 0, 5]
  %spread = "tf.ScatterNd"(%ids, %numbers, %shape) <{bad_indices_policy = "IGNORE"}> : (tensor<?x1xi64>, tensor<?xi32>, tensor<1xi64>) -> tensor<3xi32>

  %table = "tfl.pseudo_const"() {value = dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>} : () -> tensor<3x2xi32>
  // OUT-NEXT{LITERAL}: [[5, 6], [1, 2]]
  %rows = "tfl.gather_nd"(%table, %ids) : (tensor<3x2xi32>, tensor<?x1xi64>) -> tensor<?x2xi32>

  %wrapping = "onnx.Constant"() {value = dense<[[-1], [0], [-2]]> : tensor<3x1xi64>} : () -> tensor<3x1xi64>
  // CHECK: tweeze.gather_nd {{.*}} batch_dims(1) out_of_bounds(wrap)
  // OUT-NEXT: [2, 3, 5]
  %best = "onnx.GatherND"(%table, %wrapping) {batch_dims = 1 : si64} : (tensor<3x2xi32>, tensor<3x1xi64>) -> tensor<*xi32>

  %two = "tf.Const"() <{value = dense<2> : tensor<i64>}> : () -> tensor<i64>
  %halves = "tf.FloorDiv"(%ids, %two) : (tensor<?x1xi64>, tensor<i64>) -> tensor<?x1xi64>
  // OUT-NEXT{LITERAL}: [[[2], [4], [6]], [[1], [3], [5]]]
  %columns = tensor.gather %table[%halves] gather_dims([1]) : (tensor<3x2xi32>, tensor<?x1xi64>) -> tensor<?x3x1xi32>
  // OUT-NEXT{LITERAL}: [[2, 4, 6], [1, 3, 5]]
  %reduced = tensor.gather %table[%halves] gather_dims([1]) : (tensor<3x2xi32>, tensor<?x1xi64>) -> tensor<?x3xi32>

  %floats = "tf.Const"() <{value = dense<[[-2.5, 0x7FC00000, 1.0e10]]> : tensor<1x3xf32>}> : () -> tensor<1x3xf32>
  %open = "tf.Const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %flat = "tf.Reshape"(%floats, %open) : (tensor<1x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  // OUT-NEXT: [-2, -128, -128]
  %narrow = "tf.Cast"(%flat) <{Truncate = false}> : (tensor<3xf32>) -> tensor<?xi8>

  return %digits, %pairs, %spread, %rows, %best, %columns, %reduced, %narrow
      : !strings, tensor<?x2x!tf_type.string>, tensor<3xi32>, tensor<?x2xi32>, tensor<*xi32>,
        tensor<?x3x1xi32>, tensor<?x3xi32>, tensor<?xi8>
}
