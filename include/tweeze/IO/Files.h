//===- Files.h - Tensors in files -------------------------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_IO_FILES_H
#define TWEEZE_IO_FILES_H

#include "tweeze/JIT/Signature.h"
#include "tweeze/JIT/Tensor.h"

#include <string>

namespace mlir::tweeze::io {

/// Reads `input`, which is JSON, or the path of a file in one of the formats.
llvm::Expected<AnyTensor> readInput(llvm::StringRef input,
                                    const TensorSpec &spec);

/// Finds, before any work is done, the mistakes in `paths` that show without
/// writing.
llvm::Error checkOutputs(llvm::ArrayRef<std::string> paths);

/// Writes each tensor to its path, in the format that the extension names. No
/// file appears or changes until all have been written in full.
llvm::Error writeOutputs(llvm::ArrayRef<std::string> paths,
                         llvm::ArrayRef<AnyTensor> tensors);

} // namespace mlir::tweeze::io

#endif // TWEEZE_IO_FILES_H
