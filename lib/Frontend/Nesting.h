//===- Nesting.h - Text that MLIR's parser cannot take ----------*- C++ -*-===//

#ifndef TWEEZE_LIB_FRONTEND_NESTING_H
#define TWEEZE_LIB_FRONTEND_NESTING_H

#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace mlir::tweeze {

/// MLIR's parser recurses on brackets, and would overflow the stack. Its time
/// grows with the square of a type's rank. This fails, with a line on `errors`,
/// if `source` has too much of either.
llvm::LogicalResult checkNesting(llvm::MemoryBufferRef source,
                                 llvm::raw_ostream &errors);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_FRONTEND_NESTING_H
