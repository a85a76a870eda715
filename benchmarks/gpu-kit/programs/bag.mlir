// The sum of each bag's rows of an embedding table.
func.func @run(%table: tensor<?x64xf32>, %indices: tensor<?x32x1xi64>)
    -> tensor<?x64xf32> {
  %rows = tweeze.gather_nd %table[%indices] out_of_bounds(default)
      : (tensor<?x64xf32>, tensor<?x32x1xi64>) -> tensor<?x32x64xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %bags = tensor.dim %indices, %c0 : tensor<?x32x1xi64>
  %empty = tensor.empty(%bags) : tensor<?x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x64xf32>)
      -> tensor<?x64xf32>
  %sums = linalg.reduce { arith.addf } ins(%rows : tensor<?x32x64xf32>)
      outs(%zeros : tensor<?x64xf32>) dimensions = [1]
  return %sums : tensor<?x64xf32>
}
