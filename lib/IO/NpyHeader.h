//===- NpyHeader.h - The header of a .npy file ------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_IO_NPYHEADER_H
#define TWEEZE_LIB_IO_NPYHEADER_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::tweeze::io {

struct NpyHeader {
  /// NumPy's spelling of the element type: "<f4", "|S12".
  std::string descr;
  bool isFortranOrder = false;
  llvm::SmallVector<int64_t, 4> shape;

  /// Parses a header of version 1, 2 or 3, and drops it from `buffer`.
  static llvm::Expected<NpyHeader> consume(llvm::StringRef &buffer);
  void print(llvm::raw_ostream &os) const;
};

} // namespace mlir::tweeze::io

#endif // TWEEZE_LIB_IO_NPYHEADER_H
