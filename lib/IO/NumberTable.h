//===- NumberTable.h - Rows of numbers, as people save them -----*- C++ -*-===//

#ifndef TWEEZE_LIB_IO_NUMBERTABLE_H
#define TWEEZE_LIB_IO_NUMBERTABLE_H

#include "tweeze/JIT/Signature.h"
#include "tweeze/JIT/Tensor.h"

namespace mlir::tweeze::io {

/// Reads real numbers of rank 2 or less from UTF-8, below any title and header.
/// `usualSeparator` is what the file's name suggests: ',', '\t' or ' '.
llvm::Expected<AnyTensor> parseNumberTable(llvm::StringRef text,
                                           const TensorSpec &spec,
                                           char usualSeparator);

} // namespace mlir::tweeze::io

#endif // TWEEZE_LIB_IO_NUMBERTABLE_H
