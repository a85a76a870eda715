//===- Marks.h - The two halves of an op that was split ---------*- C++ -*-===//

#ifndef TWEEZE_LIB_TILING_MARKS_H
#define TWEEZE_LIB_TILING_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::tweeze {

/// On the half that may fail, and whose result is unused.
constexpr llvm::StringLiteral kCheckAttrName = "tweeze.check";
/// On the half that computes the result.
constexpr llvm::StringLiteral kCheckedAttrName = "tweeze.checked";

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_TILING_MARKS_H
