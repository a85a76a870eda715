//===- Steps.h - The conversion's steps around the patterns -----*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_STEPS_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_STEPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tweeze {

/// Names the first op that uses strings in a way that cannot be lowered.
/// `isLoweredByHost` may be null.
LogicalResult verifyStringUses(ModuleOp module,
                               function_ref<bool(Operation *)> isLoweredByHost);

/// Returns whether `op` is a `tensor.insert_slice` whose source has the same
/// bytes as every string of its destination that is not empty.
bool isTileInsertion(Operation *op);

/// A function's signature from before the conversion.
class OriginalSignature {
public:
  explicit OriginalSignature(func::FuncOp function);

  /// Gives each argument and result of the converted function the attributes of
  /// the one it came from, and marks what its type no longer shows.
  void annotateFunction();

private:
  func::FuncOp function;
  FunctionType type;
  SmallVector<DictionaryAttr> argumentAttrs;
  SmallVector<DictionaryAttr> resultAttrs;
};

/// Makes `function` take its strings as spans, through `tweeze.from_spans`.
void checkStringArguments(func::FuncOp function);

/// Makes every unsigned integer type signless.
void eraseSignedness(ModuleOp module);

/// Rewrites a `for` as a `while`, which can stop early.
scf::WhileOp rewriteAsWhile(scf::ForOp loop);

/// Makes a `while` of each `for` whose strings may get other bytes. A host's
/// `--canonicalize` would take them to keep the size that they start with.
void protectCarriedBytes(ModuleOp module);

/// Puts a `tweeze.internal.guard` in front of each op that must not run on the
/// unspecified results of an op that failed.
void insertGuards(ModuleOp module);

/// Replaces each `tweeze.internal.fail_if` by a `cf.assert`.
void lowerFailuresToAsserts(ModuleOp module);

enum class StatusType : uint8_t { Tensor, Vector };

/// Replaces the internal ops by control flow that carries a status to the end
/// of each function, which returns it.
LogicalResult lowerFailuresToStatus(ModuleOp module, StatusType type);

/// Returns the first "file:line:column" in `loc`, or "".
std::string formatLocation(Location loc);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_STEPS_H
