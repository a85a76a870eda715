//===- Tasks.h - Loops that threads can share -------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_TASKS_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_TASKS_H

#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::tweeze {

/// Builds a loop over `count` independent items, as a call of a new
/// `tweeze.task` function. `buildRange` does the items in [begin, end), which
/// is never empty. `itemCost` is in the units of tweezeRtParallelFor.
void buildTask(ScalarBuilder &b, SymbolTable &symbols, Value count,
               Value itemCost, function_ref<void(Value, Value)> buildRange);

/// Returns a buffer of static shape in the frame of the function that `b` is
/// in. A worker thread has no other memory of its own.
Value allocateOnStack(ScalarBuilder &b, MemRefType type);

/// Returns the extents of `buffer`, and its size in bytes.
Values getBufferExtents(ScalarBuilder &b, Value buffer);
Value getBufferSize(ScalarBuilder &b, Value buffer);

/// Spares LLVM the time of vectorising a loop that rarely runs.
void keepScalar(scf::ForOp loop);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_TASKS_H
