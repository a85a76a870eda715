//===- Numbers.h - Exact conversion of numbers to and from text -*- C++ -*-===//

#ifndef TWEEZE_LIB_IO_NUMBERS_H
#define TWEEZE_LIB_IO_NUMBERS_H

#include "tweeze/JIT/Tensor.h"

namespace mlir::tweeze::io {

// In both, `type` is neither complex nor String, and `element` need not be
// aligned.

/// Stores a decimal number, rounded once to the nearest if `type` is a float.
/// Fails if it is too large, or has a fraction that an integer would lose.
llvm::Error parseNumber(llvm::StringRef text, ElementType type, void *element);

/// Prints the fewest digits that parse back to the same value.
void printNumber(const void *element, ElementType type, llvm::raw_ostream &os);

} // namespace mlir::tweeze::io

#endif // TWEEZE_LIB_IO_NUMBERS_H
