//===- Nesting.h - Text that MLIR's parser cannot take ----------*- C++ -*-===//

#ifndef TWEEZE_LIB_FRONTEND_NESTING_H
#define TWEEZE_LIB_FRONTEND_NESTING_H

#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace mlir::tweeze {

/// MLIR's parser recurses on brackets, and would overflow the stack. This
/// fails, with a line on `errors`, if those of `source` nest too deeply.
llvm::LogicalResult checkNesting(llvm::MemoryBufferRef source,
                                 llvm::raw_ostream &errors);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_FRONTEND_NESTING_H
