// What the CPU pipeline takes of upstream's dialects gives the same on a GPU.

// DEFINE: %{run} = tweeze-run %s --entry f --input '[[1.0, 4.0, 9.5], [-2.5, 16.0, 0.0]]' \
// DEFINE:   '[3, -7, 12]' '[true, false, true]' true 1.5 '[0.5, -2.0]'
// RUN: %{run} --device cpu > %t.cpu
// RUN: %{run} --device cuda-sim | diff %t.cpu -
// RUN: FileCheck %s --input-file %t.cpu
// CHECK{LITERAL}: [[0.0, 0.0, 0.0, 0.0], [1.0, 4.0, 9.5, 0.0], [-2.5, 16.0, 0.0, 0.0]]

!m = tensor<?x3xf32>
!v = tensor<3xi32>
func.func @f(%x: !m, %n: !v, %mask: tensor<3xi1>, %flag: i1, %half: bf16, %z: complex<f32>)
    -> (tensor<?x4xf32>, tensor<?x3xf32>, tensor<?xf32>, tensor<?x2xf32>, !v, tensor<2xi32>,
        tensor<3xi1>, tensor<3xbf16>, tensor<3xcomplex<f32>>, tensor<3xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : !m
  %padded = tensor.pad %x low[1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : !m to tensor<?x4xf32>

  %magnitude = math.absf %x : !m
  %ceiling = math.ceil %x : !m
  %larger = arith.maxnumf %magnitude, %ceiling : !m
  %joined = tensor.concat dim(0) %x, %larger : (!m, !m) -> !m

  %size = arith.muli %rows, %c3 : index
  %shape = tensor.from_elements %size : tensor<1xindex>
  %flat = tensor.reshape %x(%shape) : (!m, tensor<1xindex>) -> tensor<?xf32>
  %ends = tensor.extract_slice %x[0, 0] [%rows, 2] [1, 2] : !m to tensor<?x2xf32>

  %positive = math.absi %n : !v
  %bits = math.ctpop %positive : !v
  %power = math.ipowi %n, %bits : !v
  %first = tensor.extract %power[%c0] : !v
  %pair = tensor.from_elements %first, %first : tensor<2xi32>

  %flags = tensor.splat %flag : tensor<3xi1>
  %flipped = arith.xori %mask, %flags : tensor<3xi1>
  %halves = tensor.splat %half : tensor<3xbf16>
  %squares = arith.mulf %halves, %halves : tensor<3xbf16>
  %scaled = tensor.generate {
  ^bb0(%i: index):
    %element = tensor.extract %x[%c0, %i] : !m
    %factor = complex.create %element, %zero : complex<f32>
    %product = complex.mul %factor, %z : complex<f32>
    tensor.yield %product : complex<f32>
  } : tensor<3xcomplex<f32>>
  %asserted = linalg.map ins(%positive : !v) outs(%n : !v) (%in: i32, %out: i32) {
    cf.assert %flag, "the flag is set"
    linalg.yield %in : i32
  }
  return %padded, %joined, %flat, %ends, %power, %pair, %flipped, %squares, %scaled, %asserted
      : tensor<?x4xf32>, !m, tensor<?xf32>, tensor<?x2xf32>, !v, tensor<2xi32>,
        tensor<3xi1>, tensor<3xbf16>, tensor<3xcomplex<f32>>, !v
}
