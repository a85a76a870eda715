//===- Passes.h - Tiling of gather_nd and substr ----------------*- C++ -*-===//

#ifndef TWEEZE_TILING_PASSES_H
#define TWEEZE_TILING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::tweeze {

/// Attaches `TilingInterface` to `gather_nd` and `substr`. Their loops are the
/// dimensions of the result, and all are parallel. An op that can fail must go
/// through `--tweeze-split-checks` first.
void registerTilingInterfaceExternalModels(DialectRegistry &registry);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "tweeze/Tiling/Passes.h.inc"

} // namespace mlir::tweeze

#endif // TWEEZE_TILING_PASSES_H
