// Rows of an embedding table.
func.func @run(%table: tensor<?x64xf32>, %indices: tensor<?x1xi64>) -> tensor<?x64xf32> {
  %result = tweeze.gather_nd %table[%indices] out_of_bounds(default)
      : (tensor<?x64xf32>, tensor<?x1xi64>) -> tensor<?x64xf32>
  return %result : tensor<?x64xf32>
}
