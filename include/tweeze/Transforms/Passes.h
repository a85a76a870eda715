//===- Passes.h - Transformations of linalg on tensors ----------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_TRANSFORMS_PASSES_H
#define TWEEZE_TRANSFORMS_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tweeze {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "tweeze/Transforms/Passes.h.inc"

} // namespace mlir::tweeze

#endif // TWEEZE_TRANSFORMS_PASSES_H
