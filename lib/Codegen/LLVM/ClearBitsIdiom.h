//===- ClearBitsIdiom.h - Loops that clear the lowest set bits --*- C++ -*-===//
//
// Stepping through UTF-8 finds the n-th set bit of a mask with a loop, which
// any target can run. With BMI2, this pass gives its result in one step:
//
//   repeat n times: x &= x - 1      ->      x = pdep(~0 << n, x)
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_CLEARBITSIDIOM_H
#define TWEEZE_LIB_CODEGEN_LLVM_CLEARBITSIDIOM_H

#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace mlir::tweeze {

/// Leaves the loop for LLVM to delete.
struct ClearBitsIdiomPass : llvm::PassInfoMixin<ClearBitsIdiomPass> {
  llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,
                              llvm::LoopStandardAnalysisResults &analyses,
                              llvm::LPMUpdater &);
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_CLEARBITSIDIOM_H
