//===- Nesting.cpp - Text that MLIR's parser cannot take ------------------===//

#include "Frontend/Nesting.h"

#include "mlir/Bytecode/BytecodeReader.h"

using namespace llvm;

static constexpr size_t kMaxDepth = 512;

/// Returns how many extents, as in `4x?x[2]x`, `text` starts with, or a number
/// above kMaxDepth.
static size_t countExtents(StringRef text) {
  size_t count = 0;
  for (; count <= kMaxDepth; ++count) {
    text = text.ltrim("0123456789?[] \t\r\n");
    if (!text.consume_front("x"))
      break;
  }
  return count;
}

/// Returns what `text` has too much of, or nothing.
static StringRef findExcess(StringRef text) {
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
      if (rest.front() == '<' && countExtents(rest.drop_front()) > kMaxDepth)
        return "the rank of a type is higher";
      due += kClosers[kind];
    } else if (!due.empty() && rest.front() == due.back()) {
      due.pop_back();
    }
  }
  return due.size() > kMaxDepth ? "brackets nest deeper" : "";
}

LogicalResult mlir::tweeze::checkNesting(MemoryBufferRef source,
                                         raw_ostream &errors) {
  StringRef excess = isBytecode(source) ? "" : findExcess(source.getBuffer());
  if (excess.empty())
    return success();
  errors << source.getBufferIdentifier() << ": error: " << excess
         << " than the " << kMaxDepth << " levels that Tweeze reads\n";
  return failure();
}
