//===- OutOfMemory.h - Running out of memory in a tool ----------*- C++ -*-===//

#ifndef TWEEZE_LIB_FRONTEND_OUTOFMEMORY_H
#define TWEEZE_LIB_FRONTEND_OUTOFMEMORY_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::tweeze {

/// Makes an allocation that fails end the process with a message and exit
/// status 1, where LLVM would abort. Unfinished outputs are removed.
void exitWhenOutOfMemory(llvm::StringRef toolName);

/// While it lives, that message names the file that is being read.
class ReadingFile {
public:
  explicit ReadingFile(llvm::StringRef path);
  ~ReadingFile();
  ReadingFile(const ReadingFile &) = delete;
  ReadingFile &operator=(const ReadingFile &) = delete;

private:
  std::string name;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_FRONTEND_OUTOFMEMORY_H
