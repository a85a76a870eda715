// The hash table of ngram.mlir, which is built once and not timed.
func.func @run(%keys: tensor<?x!tweeze.string>)
    -> (tensor<?x2xi64>, tensor<?x2xi64>, tensor<?xi8>) {
  %table:3 = tweeze.internal.build_table %keys
      : (tensor<?x!tweeze.string>) -> (tensor<?x2xi64>, tensor<?x2xi64>, tensor<?xi8>)
  return %table#0, %table#1, %table#2 : tensor<?x2xi64>, tensor<?x2xi64>, tensor<?xi8>
}
