// The ops by which strings enter and leave.

// DEFINE: %{run} = tweeze-run %s --entry
// DEFINE: %{fail} = not tweeze-run %s --entry

// RUN: %{run} offsets --input '[1, 3, 3, 4]' --input '[120, 97, 98, 99]' \
// RUN:   | FileCheck %s --check-prefix=OFFSETS
// OFFSETS: ["ab", "", "c"]
// RUN: %{run} offsets --input '[]' --input '[]' | FileCheck %s --check-prefix=NONE
// NONE: []
// RUN: %{fail} offsets --input '[0, 2, 1]' --input '[97, 98]' 2>&1 | FileCheck %s --check-prefix=BACKWARDS
// BACKWARDS: from_offsets: string [1] has the span [2, 1), which is not a range within 2 bytes
// RUN: %{fail} offsets --input '[-1, 2]' --input '[97, 98]' 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: string [0] has the span [-1, 2)
func.func @offsets(%offsets: tensor<?xi32>, %bytes: tensor<?xui8>) -> tensor<?x!tweeze.string> {
  %strings = tweeze.from_offsets %offsets, %bytes
      : (tensor<?xi32>, tensor<?xui8>) -> tensor<?x!tweeze.string>
  return %strings : tensor<?x!tweeze.string>
}

// RUN: %{run} spans --input '[[1, 0]]' --input '[[2, 2]]' --input '[97, 98]' \
// RUN:   | FileCheck %s --check-prefix=SPANS
// SPANS: [0, 1, 3]
// SPANS: [98, 97, 98]
// RUN: %{fail} spans --input '[[0, 0]]' --input '[[2, 99999999999]]' --input '[97, 98]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BEYOND
// BEYOND: from_spans: string [0, 1] has the span [0, 99999999999)
// RUN: %{fail} spans --input '[[0, 0]]' --input '[[2]]' --input '[97, 98]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNEVEN
// UNEVEN: ends has shape [1, 1], but begins has [1, 2]
func.func @spans(%begins: tensor<?x?xi64>, %ends: tensor<?x?xi64>, %bytes: tensor<2xi8>)
    -> (tensor<?xi64>, tensor<?xi8>) {
  %strings = tweeze.from_spans %begins, %ends, %bytes
      : (tensor<?x?xi64>, tensor<?x?xi64>, tensor<2xi8>) -> tensor<?x?x!tweeze.string>
  %offsets, %packed = tweeze.pack %strings
      : (tensor<?x?x!tweeze.string>) -> (tensor<?xi64>, tensor<?xi8>)
  return %offsets, %packed : tensor<?xi64>, tensor<?xi8>
}

// RUN: %{run} lenient --input '[1, 2, -1, 0]' --input '[2, 1, 1, 3]' --input '[97, 98]' \
// RUN:   | FileCheck %s --check-prefix=LENIENT
// LENIENT: [1, 0, 0, 0]
// LENIENT: [2, 0, 0, 0]
// LENIENT: [97, 98]
func.func @lenient(%begins: tensor<?xi64>, %ends: tensor<?xi64>, %bytes: tensor<?xui8>)
    -> (tensor<?xi32>, tensor<?xi32>, tensor<?xui8>) {
  %strings = tweeze.from_spans %begins, %ends, %bytes out_of_bounds(zero)
      : (tensor<?xi64>, tensor<?xi64>, tensor<?xui8>) -> tensor<?x!tweeze.string>
  %parts:3 = tweeze.to_spans %strings
      : (tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<?xi32>, tensor<?xui8>)
  return %parts#0, %parts#1, %parts#2 : tensor<?xi32>, tensor<?xi32>, tensor<?xui8>
}

// RUN: %{fail} too_far --input 2147483648 2>&1 | FileCheck %s --check-prefix=TOO-FAR
// TOO-FAR: to_spans: the strings lie in 2147483648 bytes, but i32 spans reach only 2147483647
func.func @too_far(%size: index) -> tensor<i32> {
  %bytes = tensor.empty(%size) : tensor<?xi8>
  %string = tweeze.from_records %bytes : (tensor<?xi8>) -> tensor<!tweeze.string>
  %parts:3 = tweeze.to_spans %string : (tensor<!tweeze.string>) -> (tensor<i32>, tensor<i32>, tensor<?xi8>)
  return %parts#1 : tensor<i32>
}

// RUN: %{run} records --input '[[97, 0, 98], [99, 0, 0], [0, 0, 0]]' \
// RUN:   | FileCheck %s --check-prefix=RECORDS
// RECORDS: ["a\u0000b", "c\u0000\u0000", "\u0000\u0000\u0000"]
// RECORDS: ["a\u0000b", "c", ""]
func.func @records(%records: tensor<?x?xui8>) -> (tensor<?x!tweeze.string>, tensor<?x!tweeze.string>) {
  %whole = tweeze.from_records %records : (tensor<?x?xui8>) -> tensor<?x!tweeze.string>
  %trimmed = tweeze.from_records %records padding(nul) : (tensor<?x?xui8>) -> tensor<?x!tweeze.string>
  return %whole, %trimmed : tensor<?x!tweeze.string>, tensor<?x!tweeze.string>
}

// RUN: %{run} constants | FileCheck %s --check-prefix=CONSTANTS
// CONSTANTS: [0, 2]
// CONSTANTS: [104, 105]
// CONSTANTS: ["0x", "0x"]
// CONSTANTS: [255, 1]
func.func @constants() -> (tensor<2xi32>, tensor<?xui8>, tensor<2x!tweeze.string>, tensor<2xui8>) {
  %one = tweeze.constant dense<"hi"> : tensor<!tweeze.string>
  %offsets, %bytes = tweeze.pack %one : (tensor<!tweeze.string>) -> (tensor<2xi32>, tensor<?xui8>)
  %splat = tweeze.constant dense<"0x"> : tensor<2x!tweeze.string>
  %unsigned = tweeze.constant dense<[255, 1]> : tensor<2xui8>
  return %offsets, %bytes, %splat, %unsigned
      : tensor<2xi32>, tensor<?xui8>, tensor<2x!tweeze.string>, tensor<2xui8>
}

// 2^20 strings of 2^11 bytes are one byte too many.
// RUN: %{fail} overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// OVERFLOW: pack: the strings have 2147483648 bytes, but i32 offsets reach only 2147483647
func.func @overflow() -> tensor<?xi32> {
  %bytes = arith.constant dense<97> : tensor<2048xi8>
  %begins = arith.constant dense<0> : tensor<1048576xi32>
  %ends = arith.constant dense<2048> : tensor<1048576xi32>
  %strings = tweeze.from_spans %begins, %ends, %bytes
      : (tensor<1048576xi32>, tensor<1048576xi32>, tensor<2048xi8>) -> tensor<1048576x!tweeze.string>
  %offsets, %packed = tweeze.pack %strings
      : (tensor<1048576x!tweeze.string>) -> (tensor<?xi32>, tensor<?xi8>)
  return %offsets : tensor<?xi32>
}
