// Single elements of a matrix.
func.func @run(%table: tensor<?x?xf32>, %indices: tensor<?x2xi64>) -> tensor<?xf32> {
  %result = tweeze.gather_nd %table[%indices] out_of_bounds(default)
      : (tensor<?x?xf32>, tensor<?x2xi64>) -> tensor<?xf32>
  return %result : tensor<?xf32>
}
