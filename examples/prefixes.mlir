// Picks words by number, and cuts each to its first `%length` characters.
// Neither step copies a byte of text.
func.func @prefixes(%words: tensor<?x!tweeze.string>, %ids: tensor<?x1xi64>,
                    %length: tensor<i32>)
    -> (tensor<?x!tweeze.string>, tensor<?x!tweeze.string>) {
  %picked = tweeze.gather_nd %words[%ids]
      : (tensor<?x!tweeze.string>, tensor<?x1xi64>) -> tensor<?x!tweeze.string>
  %start = arith.constant dense<0> : tensor<i32>
  %cut = tweeze.substr %picked, %start, %length unit(utf8)
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>)
      -> tensor<?x!tweeze.string>
  return %picked, %cut : tensor<?x!tweeze.string>, tensor<?x!tweeze.string>
}
