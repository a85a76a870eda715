//===- Emitters.h - One function for each --emit ----------------*- C++ -*-===//

#ifndef TWEEZE_TOOLS_TWEEZE_COMPILE_EMITTERS_H
#define TWEEZE_TOOLS_TWEEZE_COMPILE_EMITTERS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::tweeze {

struct EmitOptions {
  std::string chip;
};

/// Lowers `module` in place, and returns the contents of the output file. Any
/// diagnostics go to the module's context.
using Emitter = llvm::Expected<std::string>(ModuleOp module,
                                            const EmitOptions &options);

Emitter emitPtx;
Emitter emitCubin;

} // namespace mlir::tweeze

#endif // TWEEZE_TOOLS_TWEEZE_COMPILE_EMITTERS_H
