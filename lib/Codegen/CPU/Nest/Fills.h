//===- Fills.h - Reductions that start their own outputs --------*- C++ -*-===//
//
// A sum's output is filled with zeros by one kernel, and read back by the next.
// Where it is larger than the cache, that is two more trips through memory.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_FILLS_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_FILLS_H

#include "Support/Kernels.h"

namespace mlir::tweeze {

/// From the number of an output to what each of its elements starts as.
using Fills = llvm::SmallDenseMap<unsigned, Value>;

/// Returns the fills that `reduction` must do itself from now on. The kernels
/// that did them then run only if it has nothing to reduce.
Fills takeOverFills(linalg::GenericOp reduction);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_FILLS_H
