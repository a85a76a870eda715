// Chains of string ops store no substrings and no gathered rows, and fail as
// they would one op at a time.

// DEFINE: %{run} = tweeze-run %s --entry
// RUN: tweeze-opt %s --tweeze-internal-convert --tweeze-internal-form-kernels \
// RUN:   --tweeze-internal-fuse-producers --cse --tweeze-internal-merge-siblings --cse --canonicalize \
// RUN:   | FileCheck %s

!Strings = tensor<?x!tweeze.string>

// RUN: %{run} stamps --input '["2024-02-29T13", "1999-12-31T23"]' | FileCheck %s --check-prefix=STAMPS
// STAMPS: [2024, 1999]
// STAMPS: [2, 12]
// RUN: not %{run} stamps --input '["2024-xx", "1999"]' 2>&1 | FileCheck %s --check-prefix=EARLIER
// EARLIER: substr: pos 5 is outside [-4, 4], the range in bytes of string [1]

// One pass writes both results, and parses each field once.
// CHECK-LABEL: @stamps
// CHECK-NOT: tensor.empty(%{{.*}}) : tensor<?xi64>
// CHECK: linalg.generic {{.*}} outs({{.*}}tensor<?xi32>{{.*}}tensor<?xi32>
// CHECK-COUNT-2: vector.transfer_read
// CHECK-NOT: {{vector.transfer_read|linalg.generic}}
func.func @stamps(%text: !Strings) -> (tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant dense<0> : tensor<i32>
  %c2 = arith.constant dense<2> : tensor<i32>
  %c4 = arith.constant dense<4> : tensor<i32>
  %c5 = arith.constant dense<5> : tensor<i32>
  %year_text = tweeze.substr %text, %c0, %c4 : (!Strings, tensor<i32>, tensor<i32>) -> !Strings
  %year = tweeze.to_number %year_text : (!Strings) -> tensor<?xi32>
  %month_text = tweeze.substr %text, %c5, %c2 : (!Strings, tensor<i32>, tensor<i32>) -> !Strings
  %month = tweeze.to_number %month_text : (!Strings) -> tensor<?xi32>
  return %year, %month : tensor<?xi32>, tensor<?xi32>
}

// RUN: %{run} ngram --input '[["abcd"], ["bcx"]]' --input '["bcd", "abc"]' \
// RUN:   --input '[[1, 2], [10, 20], [100, 200]]' | FileCheck %s --check-prefix=NGRAM
// NGRAM: {{\[}}[11.0, 22.0], [200.0, 400.0]]

// CHECK-LABEL: @ngram
// CHECK-NOT: tensor.empty({{.*}}) : tensor<?x2x2xf32>
// CHECK-NOT: outs({{.*}}xi8>
// CHECK: return
func.func @ngram(%words: tensor<?x1x!tweeze.string>, %keys: !Strings, %table: tensor<?x2xf32>)
    -> tensor<?x2xf32> {
  %pos = arith.constant dense<[0, 1]> : tensor<2xi32>
  %len = arith.constant dense<3> : tensor<2xi32>
  %grams = tweeze.substr %words, %pos, %len
      : (tensor<?x1x!tweeze.string>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x2x!tweeze.string>
  %unknown = arith.constant dense<2> : tensor<i64>
  %ids = tweeze.lookup %grams, %keys default(%unknown)
      : (tensor<?x2x!tweeze.string>, !Strings, tensor<i64>) -> tensor<?x2xi64>
  %c0 = arith.constant 0 : index
  %count = tensor.dim %ids, %c0 : tensor<?x2xi64>
  %tuples = tensor.expand_shape %ids [[0], [1, 2]] output_shape [%count, 2, 1]
      : tensor<?x2xi64> into tensor<?x2x1xi64>
  %rows = tweeze.gather_nd %table[%tuples] : (tensor<?x2xf32>, tensor<?x2x1xi64>) -> tensor<?x2x2xf32>
  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero[%count] : tensor<?x2xf32>
  %sums = linalg.reduce { arith.addf } ins(%rows : tensor<?x2x2xf32>) outs(%zeros : tensor<?x2xf32>) dimensions = [1]
  return %sums : tensor<?x2xf32>
}

// RUN: %{run} skipped --input '["id7", "id"]' --input '[[0]]' | FileCheck %s --check-prefix=PICKED
// PICKED: [7]
// RUN: not %{run} skipped --input '["id7", "i"]' --input '[[0]]' 2>&1 | FileCheck %s --check-prefix=SKIPPED
// RUN: not %{run} skipped --input '["id7", "i"]' --input '[[0]]' --device cuda-sim 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SKIPPED
// SKIPPED: substr: pos 2 is outside [-1, 1], the range in bytes of string [1]

// CHECK-LABEL: @skipped
// CHECK-NOT: tensor.empty(%{{.*}}) : tensor<?xi64>
func.func @skipped(%text: !Strings, %ids: tensor<?x1xi32>) -> tensor<?xi32> {
  %c2 = arith.constant dense<2> : tensor<i32>
  %cut = tweeze.substr %text, %c2, %c2 : (!Strings, tensor<i32>, tensor<i32>) -> !Strings
  %picked = tweeze.gather_nd %cut[%ids] : (!Strings, tensor<?x1xi32>) -> !Strings
  %numbers = tweeze.to_number %picked : (!Strings) -> tensor<?xi32>
  return %numbers : tensor<?xi32>
}
