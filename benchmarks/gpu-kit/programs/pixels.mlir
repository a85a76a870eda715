// RGB pixels of a batch of images.
func.func @run(%table: tensor<?x?x?x3xf32>, %indices: tensor<?x3xi32>) -> tensor<?x3xf32> {
  %result = tweeze.gather_nd %table[%indices] out_of_bounds(default)
      : (tensor<?x?x?x3xf32>, tensor<?x3xi32>) -> tensor<?x3xf32>
  return %result : tensor<?x3xf32>
}
