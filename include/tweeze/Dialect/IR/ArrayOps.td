//===- ArrayOps.td - Joining and searching tensors ---------*- tablegen -*-===//

#ifndef TWEEZE_DIALECT_IR_ARRAYOPS_TD
#define TWEEZE_DIALECT_IR_ARRAYOPS_TD

include "tweeze/Dialect/IR/TweezeOpBase.td"

def Tweeze_ConcatOp : Tweeze_InferredOp<"concat"> {
  let summary = "Joins tensors along a dimension";
  let description = [{
    - J1. There is at least one input. All have the same rank and element type,
      which may be numbers or strings.
    - J2. `0 <= axis < rank`.
    - J3. The inputs' extents are equal in every other dimension. An extent of 1
      does not stretch.
    - J4. Along `axis`, the result's extent is the sum of the inputs'. The op
      fails if that overflows.
    - J5. The bytes of strings are copied, unless all the inputs were picked or
      cut from one tensor.

    Example:

    ```mlir
    %rows = tweeze.concat %start, %words axis(1)
        : (tensor<?x1x!tweeze.string>, tensor<?x8x!tweeze.string>)
        -> tensor<?x9x!tweeze.string>
    ```
  }];

  let arguments = (ins Variadic<Tweeze_Tensor>:$inputs, I64Attr:$axis);
  let results = (outs Tweeze_Tensor:$result);
  let assemblyFormat = [{
    $inputs `axis` `(` $axis `)` attr-dict `:` functional-type(operands, results)
  }];
  let hasCanonicalizer = 1;
}

def Tweeze_NonzeroOp
    : Tweeze_InferredOp<"nonzero", [Tweeze_DataDependentShape]> {
  let summary = "Lists the coordinates of the true elements";
  let description = [{
    This is NumPy's `argwhere`, and TensorFlow's `where` with one argument.

    - Z1. The result has a row for each true element of `mask`, in row-major
      order, and a column for each dimension. So it can be the `indices` of a
      `gather_nd`.
    - Z2. If the result's type states the number of rows, the op fails when it
      finds another number.

    Example:

    ```mlir
    %where = tweeze.nonzero %mask : (tensor<?x8xi1>) -> tensor<?x2xi64>
    ```
  }];

  let arguments = (ins RankedTensorOf<[I1]>:$mask);
  let results = (outs 2DTensorOf<[I64]>:$result);
  let assemblyFormat =
      "operands attr-dict `:` functional-type(operands, results)";
}

#endif // TWEEZE_DIALECT_IR_ARRAYOPS_TD
