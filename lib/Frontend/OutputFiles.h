//===- OutputFiles.h - Outputs that all change, or none ---------*- C++ -*-===//

#ifndef TWEEZE_LIB_FRONTEND_OUTPUTFILES_H
#define TWEEZE_LIB_FRONTEND_OUTPUTFILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::tweeze {

/// The outputs of one run of a tool. Each is written beside its place, and none
/// takes that place before `commit`, so a run that fails changes no file.
///
/// "-", a device or a pipe cannot be replaced, and is written directly.
class OutputFiles {
public:
  /// Finds, before any work is done, the mistakes in `paths` that show without
  /// writing.
  static llvm::Expected<OutputFiles> open(llvm::ArrayRef<std::string> paths);

  OutputFiles(OutputFiles &&) = default;
  /// Removes what has not been committed.
  ~OutputFiles();

  /// Has `print` write the output whose path was at `position`.
  llvm::Error write(size_t position,
                    llvm::function_ref<llvm::Error(llvm::raw_ostream &)> print);
  llvm::Error commit();

private:
  struct File {
    std::string path;
    /// What to rename onto, or empty for a stream.
    std::string target;
    std::string temporary;
  };

  OutputFiles() = default;

  std::vector<File> files;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_FRONTEND_OUTPUTFILES_H
