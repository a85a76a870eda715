//===- Optimize.h - LLVM's optimizer, set up for host code ------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_OPTIMIZE_H
#define TWEEZE_LIB_CODEGEN_LLVM_OPTIMIZE_H

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace mlir::tweeze {

/// Runs -O2, but unrolls only short loops of known length. Kernels wait for
/// memory, so more unrolling would only make them slower to compile.
void optimizeHostCode(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_OPTIMIZE_H
