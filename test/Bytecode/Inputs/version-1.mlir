// Frozen: every public op of version 1. Never edit this file, or its
// bytecode; add new ones beside them.

!words = tensor<?x!tweeze.string>
!numbers = tensor<?xi32>

func.func @indexing(%table: !numbers {tweeze.strided}, %ids: tensor<?x1xi64>)
    -> (!numbers, !numbers, !numbers, !numbers, tensor<2xui8>, tensor<3xi32>) {
  %zero = tweeze.gather_nd %table[%ids] out_of_bounds(zero) : (!numbers, tensor<?x1xi64>) -> !numbers
  %clamp = tweeze.gather_nd %table[%ids] out_of_bounds(clamp) : (!numbers, tensor<?x1xi64>) -> !numbers
  %wrap = tweeze.gather_nd %table[%ids] out_of_bounds(wrap) : (!numbers, tensor<?x1xi64>) -> !numbers
  %picks = arith.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %default = tweeze.gather_nd %table[%picks] : (!numbers, tensor<2x1xi32>) -> !numbers
  %grid = tweeze.constant dense<[[1, 200], [3, 4]]> : tensor<2x2xui8>
  %batch = tweeze.gather_nd %grid[%picks] batch_dims(1) out_of_bounds(error)
      : (tensor<2x2xui8>, tensor<2x1xi32>) -> tensor<2xui8>
  %shape = arith.constant dense<3> : tensor<1xi64>
  %sums = tweeze.scatter_nd %ids, %wrap, %shape out_of_bounds(zero)
      : (tensor<?x1xi64>, !numbers, tensor<1xi64>) -> tensor<3xi32>
  return %zero, %clamp, %wrap, %default, %batch, %sums
      : !numbers, !numbers, !numbers, !numbers, tensor<2xui8>, tensor<3xi32>
}

func.func @strings(%words: !words)
    -> (!words, !words, !numbers, tensor<?xi1>, !numbers, tensor<?xi64>) {
  %one = arith.constant dense<1> : tensor<i32>
  %nine = arith.constant dense<9> : tensor<i32>
  %tail = tweeze.substr %words, %one, %nine unit(utf8) : (!words, tensor<i32>, tensor<i32>) -> !words
  %none = tweeze.substr %words, %nine, %one out_of_bounds(clamp) : (!words, tensor<i32>, tensor<i32>) -> !words
  %length = tweeze.length %words unit(utf8) : (!words) -> !numbers
  %keys = tweeze.constant dense<["x", "12"]> : tensor<2x!tweeze.string>
  %equal = tweeze.equal %tail, %keys : (!words, tensor<2x!tweeze.string>) -> tensor<?xi1>
  %number = tweeze.to_number %tail default(%nine) : (!words, tensor<i32>) -> !numbers
  %found = tweeze.lookup %tail, %keys : (!words, tensor<2x!tweeze.string>) -> tensor<?xi64>
  return %tail, %none, %length, %equal, %number, %found
      : !words, !words, !numbers, tensor<?xi1>, !numbers, tensor<?xi64>
}

func.func @storage(%ok: i1) -> (!words, !words, !numbers, tensor<?xi8>, tensor<?x?xui16>) {
  tweeze.require %ok, kind(invalid_value), "not ok" : i1
  %bytes = arith.constant dense<[97, 98, 99, 100]> : tensor<4xi8>
  %offsets = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
  %halves = tweeze.from_offsets %offsets, %bytes : (tensor<3xi32>, tensor<4xi8>) -> !words
  %ends = arith.constant dense<4> : tensor<3xi32>
  %spans = tweeze.from_spans %offsets, %ends, %bytes : (tensor<3xi32>, tensor<3xi32>, tensor<4xi8>) -> !words
  %parts:3 = tweeze.to_spans %spans : (!words) -> (!numbers, !numbers, tensor<?xi8>)
  %tails = tweeze.from_spans %parts#0, %parts#1, %parts#2 out_of_bounds(zero) : (!numbers, !numbers, tensor<?xi8>) -> !words
  %records = arith.constant dense<[[97, 0], [98, 99]]> : tensor<2x2xi8>
  %trimmed = tweeze.from_records %records padding(nul) : (tensor<2x2xi8>) -> !words
  %starts, %packed = tweeze.pack %trimmed : (!words) -> (!numbers, tensor<?xi8>)
  %raw = tweeze.decode_raw %halves byte_order(big) : (!words) -> tensor<?x?xui16>
  return %halves, %tails, %starts, %packed, %raw : !words, !words, !numbers, tensor<?xi8>, tensor<?x?xui16>
}
