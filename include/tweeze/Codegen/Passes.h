//===- Passes.h - From linalg on buffers to LLVM ----------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_CODEGEN_PASSES_H
#define TWEEZE_CODEGEN_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tweeze {

/// On a module with entry points: how many i64 their `status` must hold.
constexpr StringLiteral kStatusSizeAttrName = "tweeze.status_size";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "tweeze/Codegen/Passes.h.inc"

} // namespace mlir::tweeze

#endif // TWEEZE_CODEGEN_PASSES_H
