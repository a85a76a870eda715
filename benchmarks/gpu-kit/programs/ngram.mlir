// The sum of the embeddings of each word's 16 trigrams. The last row stands for
// those that are not keys.
!trigrams = tensor<?x16x1x!tweeze.string>
!pairs = tensor<?x2xi64>

func.func @run(%slots: !pairs, %spans: !pairs, %keys: tensor<?xi8>,
               %words: tensor<?x1x1x!tweeze.string>, %table: tensor<13521x32xf32>)
    -> tensor<?x32xf32> {
  %pos = arith.constant dense<[[0], [1], [2], [3], [4], [5], [6], [7], [8], [9],
                               [10], [11], [12], [13], [14], [15]]> : tensor<16x1xi32>
  %len = arith.constant dense<3> : tensor<16x1xi32>
  %trigrams = tweeze.substr %words, %pos, %len out_of_bounds(clamp)
      : (tensor<?x1x1x!tweeze.string>, tensor<16x1xi32>, tensor<16x1xi32>) -> !trigrams
  %missing = arith.constant dense<13520> : tensor<i64>
  %ids = tweeze.internal.probe_table %trigrams, %slots, %spans, %keys default(%missing)
      : (!trigrams, !pairs, !pairs, tensor<?xi8>, tensor<i64>) -> tensor<?x16x1xi64>
  %rows = tweeze.gather_nd %table[%ids] out_of_bounds(default)
      : (tensor<13521x32xf32>, tensor<?x16x1xi64>) -> tensor<?x16x32xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %count = tensor.dim %ids, %c0 : tensor<?x16x1xi64>
  %zeros = tensor.splat %zero[%count] : tensor<?x32xf32>
  %sums = linalg.reduce { arith.addf } ins(%rows : tensor<?x16x32xf32>)
      outs(%zeros : tensor<?x32xf32>) dimensions = [1]
  return %sums : tensor<?x32xf32>
}
