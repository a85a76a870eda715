//===- Passes.td - Preparing ops for tiling ----------------*- tablegen -*-===//

#ifndef TWEEZE_TILING_PASSES_TD
#define TWEEZE_TILING_PASSES_TD

include "mlir/Pass/PassBase.td"

def SplitChecksPass : Pass<"tweeze-split-checks"> {
  let summary = "Split each gather_nd and substr that can fail, for tiling";
  let description = [{
    Tiles of an op that can fail would report other positions, in another order,
    so such an op refuses to be tiled. This pass leaves it in place with its
    result unused, which lowers to its check alone, and marks it `tweeze.check`.
    The result comes from a second op, marked `tweeze.checked`, which does not
    fail and can be tiled and fused:

    ```mlir
    %check = tweeze.gather_nd %table[%ids] {tweeze.check}
        : (tensor<?x64xf32>, tensor<?x1xi64>) -> tensor<?x64xf32>
    %rows = tweeze.gather_nd %table[%ids] out_of_bounds(zero) {tweeze.checked}
        : (tensor<?x64xf32>, tensor<?x1xi64>) -> tensor<?x64xf32>
    ```

    The second op is pure, unless it has dynamic extents that must agree. It
    then keeps its effect, and so its place behind the check.
  }];
  let dependentDialects = [
    "::mlir::linalg::LinalgDialect",
    "::mlir::tweeze::TweezeDialect"
  ];
}

#endif // TWEEZE_TILING_PASSES_TD
