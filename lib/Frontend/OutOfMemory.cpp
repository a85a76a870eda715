//===- OutOfMemory.cpp - Running out of memory in a tool ------------------===//

#include "Frontend/OutOfMemory.h"

#include "Frontend/Messages.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace llvm;
using namespace mlir::tweeze;

static StringRef tool;
static StringRef file;

/// It allocates nothing, since standard error has no buffer.
[[noreturn]] static void reportAndExit(void *, const char *, bool) {
  errs() << tool << ": error: out of memory";
  if (!file.empty())
    errs() << " while reading " << file;
  errs() << '\n';
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

void mlir::tweeze::exitWhenOutOfMemory(StringRef toolName) {
  tool = toolName;
  install_bad_alloc_error_handler(reportAndExit);
}

ReadingFile::ReadingFile(StringRef path) : name(makePrintable(path)) {
  file = name;
}

ReadingFile::~ReadingFile() { file = ""; }
