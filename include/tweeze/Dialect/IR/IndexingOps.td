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

def Tweeze_ScatterNdOp : Tweeze_InferredOp<"scatter_nd"> {
  let summary = "Adds slices into a tensor of zeros, at index tuples";
  let description = [{
    The gradient of `tweeze.gather_nd`. The result has the extents in `shape`
    and starts as zeros. With `b = batch_dims` and `D` the last extent of
    `indices`:

    ```
    result[batch..., indices[batch..., i..., 0..D]..., s...] +=
        updates[batch..., i..., s...]
    ```

    - C1. `shape` has a static length, which is the result's rank. It includes
      the batch. No extent is negative, and those that are not 0 have a product
      below 2^63.
    - C2. `indices` and the result follow G1, G2, G5 and G6, with the result in
      the place of `params`.
    - C3. `updates` has the shape `indices.shape[:-1] + shape[b+D:]`, and the
      result's element type.
    - C4. Duplicates add. Integers wrap, and i1 adds by `or`. A CPU adds in the
      order of `indices`, whatever the number of threads. A GPU adds in any
      order, so float sums may differ in their last bits.
    - C5. `out_of_bounds` is as in `tweeze.gather_nd`, where `zero` drops the
      update.

    Example:

    ```mlir
    %gradient = tweeze.scatter_nd %ids, %rows, %shape
        : (tensor<?x1xi64>, tensor<?x64xf32>, tensor<2xi64>) -> tensor<?x64xf32>
    ```
  }];

  let arguments = (ins
    Tweeze_IndexTensor:$indices,
    RankedTensorOf<[Tweeze_Number]>:$updates,
    1DTensorOf<[I32, I64, Index]>:$shape,
    DefaultValuedAttr<I64Attr, "0">:$batch_dims,
    DefaultValuedAttr<Tweeze_OutOfBoundsAttr,
                      "OutOfBounds::Default">:$out_of_bounds
  );
  let results = (outs RankedTensorOf<[Tweeze_Number]>:$result);

  let assemblyFormat = [{
    $indices `,` $updates `,` $shape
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
}

#endif // TWEEZE_DIALECT_IR_INDEXINGOPS_TD
