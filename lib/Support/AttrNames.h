//===- AttrNames.h - Marks that one pass leaves for another -----*- C++ -*-===//

#ifndef TWEEZE_LIB_SUPPORT_ATTRNAMES_H
#define TWEEZE_LIB_SUPPORT_ATTRNAMES_H

#include "llvm/ADT/StringRef.h"

namespace mlir::tweeze {

/// On a function that was public: the name that it had.
constexpr llvm::StringLiteral kEntryAttrName = "tweeze.entry";

/// On a function `(begin, end, itemCost, ...)`: it does the items [begin, end)
/// of a loop, and may be called for several such ranges at once.
constexpr llvm::StringLiteral kTaskAttrName = "tweeze.task";

/// On the declaration of a runtime function: it may interrupt the call.
constexpr llvm::StringLiteral kMayInterruptAttrName = "tweeze.may_interrupt";

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_SUPPORT_ATTRNAMES_H
