//===- Messages.cpp - Text that is fit to be shown ------------------------===//

#include "Frontend/Messages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

/// The bytes that a long line keeps. Most messages end with what was expected.
static constexpr size_t kHeadSize = 350;
static constexpr size_t kTailSize = 150;
static constexpr size_t kMaxLines = 60;

static std::string escape(StringRef text) {
  std::string escaped;
  while (!text.empty()) {
    const UTF8 *end = text.bytes_begin();
    UTF32 character = 0;
    bool isShown = convertUTF8Sequence(&end, text.bytes_end(), &character,
                                       strictConversion) == conversionOK &&
                   sys::unicode::isPrintable(static_cast<int>(character));
    StringRef bytes = text.take_front(isShown ? end - text.bytes_begin() : 1);
    escaped += isShown ? bytes.str() : "\\x" + toHex(bytes);
    text = text.drop_front(bytes.size());
  }
  return escaped;
}

static bool isLong(StringRef line) {
  return line.size() > kHeadSize + kTailSize;
}

std::string mlir::tweeze::makePrintable(StringRef message) {
  if (!isLong(message))
    return escape(message);
  return escape(message.take_front(kHeadSize)) + " ... " +
         escape(message.take_back(kTailSize));
}

std::string mlir::tweeze::makeLinesPrintable(StringRef diagnostics) {
  SmallVector<std::string> lines;
  for (StringRef line : split(diagnostics.rtrim(), '\n')) {
    // It would point into what was cut out of the line above.
    if (isLong(line) && line.ltrim() == "^")
      continue;
    if (lines.size() == kMaxLines) {
      lines.emplace_back("...");
      break;
    }
    lines.push_back(makePrintable(line));
  }
  return join(lines, "\n");
}
