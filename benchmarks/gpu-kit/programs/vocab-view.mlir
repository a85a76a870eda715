// Ids to words, whose bytes stay where they are.
func.func @run(%table: tensor<?x!tweeze.string>, %indices: tensor<?x1xi64>) -> tensor<?x!tweeze.string> {
  %result = tweeze.gather_nd %table[%indices] out_of_bounds(default)
      : (tensor<?x!tweeze.string>, tensor<?x1xi64>) -> tensor<?x!tweeze.string>
  return %result : tensor<?x!tweeze.string>
}
