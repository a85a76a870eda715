// Element types that take their own paths through the PTX generator.
!ids = tensor<?x1xui8>
func.func @f(%ids: !ids, %a: tensor<?x?xi1>, %b: tensor<?x?xbf16>, %c: tensor<?x4xf16>,
             %d: tensor<?x?xf64>, %e: tensor<?x?xcomplex<f64>>, %f: tensor<?x2xi8>)
    -> (tensor<?x?xi1>, tensor<?x?xbf16>, tensor<?x4xf16>, tensor<?x?xf64>,
        tensor<?x?xcomplex<f64>>, tensor<?x2xi8>) {
  %0 = tweeze.gather_nd %a[%ids] : (tensor<?x?xi1>, !ids) -> tensor<?x?xi1>
  %1 = tweeze.gather_nd %b[%ids] : (tensor<?x?xbf16>, !ids) -> tensor<?x?xbf16>
  %2 = tweeze.gather_nd %c[%ids] : (tensor<?x4xf16>, !ids) -> tensor<?x4xf16>
  %3 = tweeze.gather_nd %d[%ids] out_of_bounds(clamp) : (tensor<?x?xf64>, !ids) -> tensor<?x?xf64>
  %4 = tweeze.gather_nd %e[%ids] : (tensor<?x?xcomplex<f64>>, !ids) -> tensor<?x?xcomplex<f64>>
  %5 = tweeze.gather_nd %f[%ids] : (tensor<?x2xi8>, !ids) -> tensor<?x2xi8>
  return %0, %1, %2, %3, %4, %5 : tensor<?x?xi1>, tensor<?x?xbf16>, tensor<?x4xf16>,
      tensor<?x?xf64>, tensor<?x?xcomplex<f64>>, tensor<?x2xi8>
}
