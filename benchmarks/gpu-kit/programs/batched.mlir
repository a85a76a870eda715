// Chosen tokens of each sequence.
func.func @run(%table: tensor<?x?x768xf32>, %indices: tensor<?x?x1xi64>) -> tensor<?x?x768xf32> {
  %result = tweeze.gather_nd %table[%indices] batch_dims(1) out_of_bounds(default)
      : (tensor<?x?x768xf32>, tensor<?x?x1xi64>) -> tensor<?x?x768xf32>
  return %result : tensor<?x?x768xf32>
}
