//===- IndexingOps.td - Ops that take index tuples ---------*- tablegen -*-===//

#ifndef TWEEZE_DIALECT_IR_INDEXINGOPS_TD
#define TWEEZE_DIALECT_IR_INDEXINGOPS_TD

include "tweeze/Dialect/IR/TweezeOpBase.td"

def Tweeze_GatherNdOp : Tweeze_InferredOp<"gather_nd"> {
  let summary = "Picks slices of a tensor by index tuples";
  let description = [{
    Each tuple along the last dimension of `indices` picks one slice of
    `params`. With `b = batch_dims` and `D` the last extent of `indices`:

    ```
    result[batch..., i..., s...] =
        params[batch..., indices[batch..., i..., 0..D]..., s...]
    ```

    - G1. `0 <= b < min(rank(params), rank(indices))` and
      `b + D <= rank(params)`.
    - G2. The first `b` extents of both operands are equal, one by one. An
      extent of 1 does not stretch.
    - G3. The result's shape is `indices.shape[:-1] + params.shape[b+D:]`, and
      its element type is that of `params`.
    - G4. Elements are signless or unsigned integers, `index`, floats, complex
      numbers or strings. Indices are signless or unsigned integers of 8 to 64
      bits, or `index`.
    - G5. `D` may be 0 and has no upper limit. If it is dynamic, it follows from
      the three ranks and is checked at run time.
    - G6. Each coordinate is checked against its own extent, even when the
      slices are empty.

    | `out_of_bounds` | A coordinate outside `[0, extent)` |
    | --- | --- |
    | `default` | `error` on a CPU and `zero` on a GPU, as in TensorFlow |
    | `error` | fails |
    | `zero` | gives a slice of 0, false or empty strings |
    | `clamp` | moves to the nearest valid one; fails if the extent is 0 |
    | `wrap` | counts from the end if it is in `[-extent, 0)`, or else fails |

    Example:

    ```mlir
    %rows = tweeze.gather_nd %table[%ids]
        : (tensor<?x64xf32>, tensor<?x1xi64>) -> tensor<?x64xf32>
    %best = tweeze.gather_nd %scores[%picks] batch_dims(1) out_of_bounds(zero)
        : (tensor<8x?xf32>, tensor<8x1xi32>) -> tensor<8xf32>
    ```
  }];

  let arguments = (ins
    Tweeze_Tensor:$params,
    Tweeze_IndexTensor:$indices,
    DefaultValuedAttr<I64Attr, "0">:$batch_dims,
    DefaultValuedAttr<Tweeze_OutOfBoundsAttr,
                      "OutOfBounds::Default">:$out_of_bounds
  );
  let results = (outs Tweeze_Tensor:$result);

  let assemblyFormat = [{
    $params `[` $indices `]`
    oilist(`batch_dims` `(` $batch_dims `)` | `out_of_bounds` `` $out_of_bounds)
    attr-dict `:` functional-type(operands, results)
  }];

  let extraClassDeclaration = [{
    /// Returns how the dimensions of the operands and the result line up.
    IndexingLayout getLayout();
    /// Returns whether some tuple may make the op fail under `mode`.
    bool canFailOnIndex(OutOfBounds mode);
  }];

  let hasCanonicalizer = 1;
  let hasFolder = 1;
}

#endif // TWEEZE_DIALECT_IR_INDEXINGOPS_TD
