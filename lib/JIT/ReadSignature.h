//===- ReadSignature.h - The signature of a function in IR ------*- C++ -*-===//

#ifndef TWEEZE_LIB_JIT_READSIGNATURE_H
#define TWEEZE_LIB_JIT_READSIGNATURE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "tweeze/JIT/Signature.h"

namespace mlir::tweeze {

/// Emits an error if `function` has a name or a type that callers cannot use.
FailureOr<Signature> readSignature(func::FuncOp function);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_JIT_READSIGNATURE_H
