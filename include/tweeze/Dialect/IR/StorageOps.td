//===- StorageOps.td - How strings enter and leave ---------*- tablegen -*-===//

#ifndef TWEEZE_DIALECT_IR_STORAGEOPS_TD
#define TWEEZE_DIALECT_IR_STORAGEOPS_TD

include "tweeze/Dialect/IR/TweezeOpBase.td"

def Tweeze_ConstantOp : Tweeze_Op<"constant", [
    ConstantLike, Pure, AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant tensor";
  let description = [{
    Holds the constants that `arith.constant` cannot: strings and unsigned
    integers. It takes the other element types too.

    Example:

    ```mlir
    %words = tweeze.constant dense<["Hello", "World"]>
        : tensor<2x!tweeze.string>
    ```
  }];

  let arguments = (ins ElementsAttr:$value);
  let results = (outs Tweeze_Tensor:$result);
  let assemblyFormat = "attr-dict $value";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tweeze_FromOffsetsOp : Tweeze_InferredOp<"from_offsets"> {
  let summary = "Views bytes as strings, by Arrow's offsets";
  let description = [{
    String `i` is `bytes[offsets[i] : offsets[i + 1]]`. No bytes are copied.

    - O1. `n + 1` offsets give `n` strings. No offsets give no strings.
    - O2. The op fails unless `0 <= offsets[i] <= offsets[i + 1] <= size(bytes)`
      for each string. The first offset need not be 0.

    Example:

    ```mlir
    %strings = tweeze.from_offsets %offsets, %bytes
        : (tensor<?xi32>, tensor<?xui8>) -> tensor<?x!tweeze.string>
    ```
  }];

  let arguments = (ins Tweeze_OffsetVector:$offsets, Tweeze_ByteVector:$bytes);
  let results = (outs Tweeze_StringTensor:$result);
  let assemblyFormat =
      "operands attr-dict `:` functional-type(operands, results)";
}

def Tweeze_FromSpansOp : Tweeze_InferredOp<"from_spans"> {
  let summary = "Views bytes as strings, by where each begins and ends";
  let description = [{
    Each string is `bytes[begin : end]`. Spans may overlap, repeat and come in
    any order. No bytes are copied.

    - N1. `begins`, `ends` and the result have the same shape.
    - N2. The op fails unless `0 <= begin <= end <= size(bytes)` for each
      string (`out_of_bounds(error)`, the default). With `out_of_bounds(zero)`,
      which saves a pass over spans that are known to be good, a bad span is the
      empty string.

    Example:

    ```mlir
    %strings = tweeze.from_spans %begins, %ends, %bytes
        : (tensor<?x2xi64>, tensor<?x2xi64>, tensor<?xui8>)
        -> tensor<?x2x!tweeze.string>
    ```
  }];

  let arguments = (ins
    Tweeze_PositionTensor:$begins,
    Tweeze_PositionTensor:$ends,
    Tweeze_ByteVector:$bytes,
    DefaultValuedAttr<Tweeze_OutOfBoundsAttr,
                      "OutOfBounds::Error">:$out_of_bounds
  );
  let results = (outs Tweeze_StringTensor:$result);
  let assemblyFormat = [{
    operands oilist(`out_of_bounds` `` $out_of_bounds)
    attr-dict `:` functional-type(operands, results)
  }];
}

def Tweeze_FromRecordsOp : Tweeze_InferredOp<"from_records"> {
  let summary = "Views fixed-width records as strings";
  let description = [{
    The bytes along the last dimension of `records` are one string. With
    `padding(nul)`, its trailing NUL bytes are dropped, as NumPy's `S` type
    does. No bytes are copied.

    - R1. `records` has at least one dimension, and the result has its shape
      without the last one.

    Example:

    ```mlir
    %strings = tweeze.from_records %records padding(nul)
        : (tensor<?x8xui8>) -> tensor<?x!tweeze.string>
    ```
  }];

  let arguments = (ins
    RankedTensorOf<[I8, UI8]>:$records,
    DefaultValuedAttr<Tweeze_PaddingAttr, "Padding::None">:$padding
  );
  let results = (outs Tweeze_StringTensor:$result);
  let assemblyFormat = [{
    $records oilist(`padding` `` $padding)
    attr-dict `:` functional-type(operands, results)
  }];
}

def Tweeze_ToSpansOp : Tweeze_FallibleOp<"to_spans", [
    AllTypesMatch<["begins", "ends"]>]> {
  let summary = "Gives the spans and the bytes of strings";
  let description = [{
    The inverse of `tweeze.from_spans`. No bytes are copied, so `bytes` may hold
    more than the strings, and where each string lies in it is unspecified. Spans
    in i32 are half the size of those of a string result.

    - U1. `begins` and `ends` have the shape of `input`.
    - U2. The extent of `bytes` is dynamic.
    - U3. The op fails if the size of `bytes` does not fit the spans' type.

    Example:

    ```mlir
    %begins, %ends, %bytes = tweeze.to_spans %strings
        : (tensor<?x!tweeze.string>)
        -> (tensor<?xi32>, tensor<?xi32>, tensor<?xui8>)
    ```
  }];

  let arguments = (ins Tweeze_StringTensor:$input);
  let results = (outs
    Tweeze_PositionTensor:$begins,
    Tweeze_PositionTensor:$ends,
    Tweeze_ByteVector:$bytes
  );
  let assemblyFormat =
      "operands attr-dict `:` functional-type(operands, results)";
}

def Tweeze_PackOp : Tweeze_FallibleOp<"pack", [Tweeze_DataDependentShape]> {
  let summary = "Copies strings into Arrow's offsets and bytes";
  let description = [{
    Lays the strings end to end, in row-major order.

    - P1. `n` strings give `n + 1` offsets, of which the first is 0.
    - P2. The extent of `bytes` is dynamic.
    - P3. The op fails if the last offset does not fit its type.

    Example:

    ```mlir
    %offsets, %bytes = tweeze.pack %strings
        : (tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<?xui8>)
    ```
  }];

  let arguments = (ins Tweeze_StringTensor:$input);
  let results = (outs Tweeze_OffsetVector:$offsets, Tweeze_ByteVector:$bytes);
  let assemblyFormat =
      "operands attr-dict `:` functional-type(operands, results)";
}

#endif // TWEEZE_DIALECT_IR_STORAGEOPS_TD
