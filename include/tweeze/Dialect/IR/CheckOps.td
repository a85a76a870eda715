//===- CheckOps.td - Checks that a program states ----------*- tablegen -*-===//

#ifndef TWEEZE_DIALECT_IR_CHECKOPS_TD
#define TWEEZE_DIALECT_IR_CHECKOPS_TD

include "tweeze/Dialect/IR/TweezeOpBase.td"

def Tweeze_RequireOp
    : Tweeze_FallibleOp<"require", [AttrSizedOperandSegments]> {
  let summary = "Fails unless a condition holds";
  let description = [{
    Gives a program's own checks the same kind of failure as Tweeze's ops have.

    - Q1. `condition` is an i1, or a tensor of them. The op fails if any is
      false, and the first that is false is the offender.
    - Q2. The failure has the given `kind`, `values` and `bound`. In `message`,
      `{values}`, `{bound}` and `{at}` stand for those lists and for the
      offender's coordinates. `message` is not empty.
    - Q3. After a false scalar, nothing that follows runs. After a false element
      of a tensor, ops that are defined on any data may still run, so that they
      can share the check's loop.

    Example:

    ```mlir
    tweeze.require %fits, kind(invalid_shape), "{values} rows, not {bound}"
        values(%rows) bound(%wanted) : i1
    tweeze.require %nonzero, kind(invalid_value), "divisor {at} is 0"
        : tensor<?xi1>
    ```
  }];

  let arguments = (ins
    AnyTypeOf<[I1, RankedTensorOf<[I1]>]>:$condition,
    Tweeze_RequirementAttr:$kind,
    StrAttr:$message,
    Variadic<Index>:$values,
    Variadic<Index>:$bound
  );

  let assemblyFormat = [{
    $condition `,` `kind` `` $kind `,` $message
    oilist(`values` `(` $values `)` | `bound` `(` $bound `)`)
    attr-dict `:` type($condition)
  }];
}

#endif // TWEEZE_DIALECT_IR_CHECKOPS_TD
