// The year, month, day and hour of ISO timestamps, as numbers.
!strings = tensor<?x!tweeze.string>
!numbers = tensor<?xi32>

func.func private @field(%text: !strings, %start: i32, %size: i32) -> !numbers {
  %pos = tensor.from_elements %start : tensor<i32>
  %len = tensor.from_elements %size : tensor<i32>
  %digits = tweeze.substr %text, %pos, %len
      : (!strings, tensor<i32>, tensor<i32>) -> !strings
  %number = tweeze.to_number %digits : (!strings) -> !numbers
  return %number : !numbers
}

func.func @run(%offsets: tensor<?xi32>, %bytes: tensor<?xui8>)
    -> (!numbers, !numbers, !numbers, !numbers) {
  %text = tweeze.from_offsets %offsets, %bytes
      : (tensor<?xi32>, tensor<?xui8>) -> !strings
  %0 = arith.constant 0 : i32
  %2 = arith.constant 2 : i32
  %4 = arith.constant 4 : i32
  %5 = arith.constant 5 : i32
  %8 = arith.constant 8 : i32
  %11 = arith.constant 11 : i32
  %year = call @field(%text, %0, %4) : (!strings, i32, i32) -> !numbers
  %month = call @field(%text, %5, %2) : (!strings, i32, i32) -> !numbers
  %day = call @field(%text, %8, %2) : (!strings, i32, i32) -> !numbers
  %hour = call @field(%text, %11, %2) : (!strings, i32, i32) -> !numbers
  return %year, %month, %day, %hour : !numbers, !numbers, !numbers, !numbers
}
