//===- Loops.h - Loops that fail, or carry strings --------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_LOOPS_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_LOOPS_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tweeze {

/// Rewrites a `for` as a `while`, which can stop early.
scf::WhileOp rewriteAsWhile(scf::ForOp loop);

/// Makes a `while` of each `for` whose strings may get other bytes. A host's
/// `--canonicalize` would take them to keep the size that they start with.
void protectCarriedBytes(ModuleOp module);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_LOOPS_H
