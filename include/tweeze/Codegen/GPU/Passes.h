//===- Passes.h - Steps of the GPU pipeline ---------------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_CODEGEN_GPU_PASSES_H
#define TWEEZE_CODEGEN_GPU_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::func {
class FuncOp;
} // namespace mlir::func

namespace mlir::gpu {
class GPUModuleOp;
} // namespace mlir::gpu

namespace mlir::tweeze {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "tweeze/Codegen/GPU/Passes.h.inc"

} // namespace mlir::tweeze

#endif // TWEEZE_CODEGEN_GPU_PASSES_H
