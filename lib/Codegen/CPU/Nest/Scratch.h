//===- Scratch.h - Buffers that fit on the stack ----------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_SCRATCH_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_SCRATCH_H

#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tweeze {

/// Returns small buffers that `block` both allocates and frees.
SetVector<Value> findScratch(Block &block);

/// Replaces one of those by a buffer of the function that `b` is in.
void moveToStack(ScalarBuilder &b, Value buffer);

/// Does so for the first few of rank 0, such as those of checks. A small call
/// would feel their allocations.
void moveScalarsToStack(func::FuncOp function);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_SCRATCH_H
