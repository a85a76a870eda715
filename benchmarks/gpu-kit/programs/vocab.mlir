// Ids to words, packed.
!strings = tensor<?x!tweeze.string>
func.func @run(%table: !strings, %indices: tensor<?x1xi64>)
    -> (tensor<?xi32>, tensor<?xui8>) {
  %words = tweeze.gather_nd %table[%indices] out_of_bounds(default)
      : (!strings, tensor<?x1xi64>) -> !strings
  %packed:2 = tweeze.pack %words : (!strings) -> (tensor<?xi32>, tensor<?xui8>)
  return %packed#0, %packed#1 : tensor<?xi32>, tensor<?xui8>
}
