//===- Polls.h - Places where a long call can be cancelled ------*- C++ -*-===//
//
// The runtime polls between the items of a task. Generated code must do so
// wherever one item, or the code around the tasks, can go on for long.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_POLLS_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_POLLS_H

#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tweeze {

/// Builds a poll, after which the function returns if the call is cancelled.
void buildPoll(ScalarBuilder &b, SymbolTable &symbols);

/// Adds polls to the loops and calls of `function` that are outside kernels.
void pollSequentialCode(func::FuncOp function, SymbolTable &symbols);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_POLLS_H
