//===- EntryPoints.h - Functions that callers can reach ---------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_ENTRYPOINTS_H
#define TWEEZE_LIB_CODEGEN_LLVM_ENTRYPOINTS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tweeze {

/// Wraps each `tweeze.entry` function in an entry point, as Runtime/Slots.h
/// describes, and makes all other functions internal.
LogicalResult addEntryPoints(ModuleOp module, StringRef prefix);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_ENTRYPOINTS_H
