//===- Nesting.cpp - Text that MLIR's parser cannot take ------------------===//

#include "Frontend/Nesting.h"

#include "mlir/Bytecode/BytecodeReader.h"

using namespace llvm;

static constexpr size_t kMaxDepth = 512;

static bool nestsTooDeeply(StringRef text) {
  constexpr StringLiteral kOpeners = "([{<";
  constexpr StringLiteral kClosers = ")]}>";
  // The closers that are due. No other counts, since `>` also compares.
  std::string due;
  for (size_t i = 0; i < text.size() && due.size() <= kMaxDepth; ++i) {
    StringRef rest = text.drop_front(i);
    if (rest.starts_with("//")) {
      i = std::min(text.find_first_of("\r\n", i), text.size());
    } else if (rest.front() == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i)
        i += text[i] == '\\' ? 1 : 0;
    } else if (rest.starts_with("->") || rest.starts_with("<=")) {
      ++i;
    } else if (size_t kind = kOpeners.find(rest.front());
               kind != StringRef::npos) {
      due += kClosers[kind];
    } else if (!due.empty() && rest.front() == due.back()) {
      due.pop_back();
    }
  }
  return due.size() > kMaxDepth;
}

LogicalResult mlir::tweeze::checkNesting(MemoryBufferRef source,
                                         raw_ostream &errors) {
  if (isBytecode(source) || !nestsTooDeeply(source.getBuffer()))
    return success();
  errors << source.getBufferIdentifier()
         << ": error: brackets nest deeper than the " << kMaxDepth
         << " levels that Tweeze reads\n";
  return failure();
}
