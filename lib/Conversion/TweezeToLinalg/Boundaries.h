//===- Boundaries.h - Where strings meet other ops --------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_BOUNDARIES_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_BOUNDARIES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tweeze {

/// Names the first op that uses strings in a way that cannot be lowered.
/// `isLoweredByHost` may be null.
LogicalResult verifyStringUses(ModuleOp module,
                               function_ref<bool(Operation *)> isLoweredByHost);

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

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_BOUNDARIES_H
