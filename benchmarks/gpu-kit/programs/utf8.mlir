// The same characters of each string, packed.
!strings = tensor<?x!tweeze.string>
func.func @run(%offsets: tensor<?xi32>, %bytes: tensor<?xui8>,
               %pos: tensor<i32>, %len: tensor<i32>)
    -> (tensor<?xi32>, tensor<?xui8>) {
  %text = tweeze.from_offsets %offsets, %bytes
      : (tensor<?xi32>, tensor<?xui8>) -> !strings
  %cut = tweeze.substr %text, %pos, %len unit(utf8)
      : (!strings, tensor<i32>, tensor<i32>) -> !strings
  %packed:2 = tweeze.pack %cut : (!strings) -> (tensor<?xi32>, tensor<?xui8>)
  return %packed#0, %packed#1 : tensor<?xi32>, tensor<?xui8>
}
