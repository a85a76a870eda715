//===- Bools.h - Bools in memory --------------------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_BOOLS_H
#define TWEEZE_LIB_CODEGEN_LLVM_BOOLS_H

#include "mlir/IR/Operation.h"

namespace mlir::tweeze {

/// Makes each `llvm.load` of an i1 in `root` take any byte but 0 for true, as
/// NumPy does, and each store write 0 or 1. LLVM leaves other bytes undefined.
void accessBoolsAsBytes(Operation *root);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_BOOLS_H
