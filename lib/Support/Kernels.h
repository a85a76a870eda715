//===- Kernels.h - Questions about kernels ----------------------*- C++ -*-===//
//
// A kernel is a `linalg.generic` whose body has no effects and does all of its
// reading itself: by `tensor.extract`, or `memref.load` once bufferized. Its
// `ins`, if any, only carry loop bounds.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_SUPPORT_KERNELS_H
#define TWEEZE_LIB_SUPPORT_KERNELS_H

#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::tweeze {

/// Returns whether `op` writes each element of its outputs through a plain
/// mapping, and its body only reads and computes.
bool canBeKernel(linalg::GenericOp op);
bool isKernel(linalg::GenericOp op);

/// Makes the body of `op` read its inputs itself.
void moveReadsIntoBody(linalg::GenericOp op);

/// Returns the extent of each loop of `op`.
SmallVector<OpFoldResult> getLoopExtents(OpBuilder &builder,
                                         linalg::GenericOp op);

/// If an output is a check, the minimum of some i64 over all the loops, returns
/// that i64. A minimum may be taken in any order, and any number of times.
Value getCheckedValue(linalg::GenericOp op, unsigned output);
bool hasOnlyChecks(linalg::GenericOp op);

/// Returns whether `op` reads an element of a tensor or a buffer.
bool isRead(Operation *op);

/// Moves to the start of `body` each load in it from a buffer of rank 0 for
/// which `isInvariant` holds. Such a load is always in bounds, but LLVM cannot
/// know that, and would repeat it in every iteration.
void hoistScalarLoads(Block &body, function_ref<bool(Value)> isInvariant);

/// Returns the ops inside `scope` that `values` are computed from, in any
/// order. An op with regions stands for all that it holds.
SetVector<Operation *> getSlice(ValueRange values, Operation *scope);
/// The same, in the order in which they run. Sorting visits all of `scope`.
SetVector<Operation *> getSortedSlice(ValueRange values, Operation *scope);

/// Returns whether what `read` reads depends on data read inside `scope`.
bool isIndirect(Operation *read, Operation *scope);

/// What it takes to run a block once.
struct Work {
  /// Roughly, in instructions, with each loop's body counted once.
  int64_t size = 0;
  bool hasLoop = false;
  /// Such a read is likely to miss the cache.
  bool hasIndirectRead = false;
};
Work estimateWork(Block &block);

/// Copies the body of `kernel` to the insertion point, and returns what it
/// yields. `outputs` stand for the elements of its outputs, if it reads any.
Values inlineBody(OpBuilder &builder, linalg::GenericOp kernel,
                  ValueRange coordinates, ValueRange outputs = {});

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_SUPPORT_KERNELS_H
