//===- Messages.h - Text that is fit to be shown ----------------*- C++ -*-===//
//
// A message may quote a program, a name or a path, which can be any bytes and
// of any length. So it passes through here wherever it leaves Tweeze.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_FRONTEND_MESSAGES_H
#define TWEEZE_LIB_FRONTEND_MESSAGES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::tweeze {

/// Returns `message` as one line of UTF-8. What cannot be printed is escaped,
/// and a long message loses its middle.
std::string makePrintable(llvm::StringRef message);

/// Does the same to each of the first lines of MLIR's `diagnostics`.
std::string makeLinesPrintable(llvm::StringRef diagnostics);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_FRONTEND_MESSAGES_H
