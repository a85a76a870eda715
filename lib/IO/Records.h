//===- Records.h - Rows of fields, as spreadsheets save them ----*- C++ -*-===//

#ifndef TWEEZE_LIB_IO_RECORDS_H
#define TWEEZE_LIB_IO_RECORDS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::tweeze::io {

/// Lines end in LF or CRLF, or else, in a file with no LF, in CR.
inline char getLineEnd(llvm::StringRef text) {
  return text.contains('\n') ? '\n' : '\r';
}

/// A line, or several if a field in quotes holds line breaks.
struct Record {
  llvm::StringRef text;
  /// Of its first line, from 1.
  size_t line;

  /// Returns whether `separator` occurs outside quotes.
  bool holds(char separator) const;
  /// Returns the fields, with their quotes. A space stands for any run of white
  /// space.
  llvm::SmallVector<llvm::StringRef> split(char separator) const;

  /// Returns an error that names the line.
  llvm::Error fail(const llvm::Twine &message) const;
};

/// Calls `visit` on each record, up to the first error. A quote opens a field
/// only at the start of a line or after one of `separators`.
llvm::Error
forEachRecord(llvm::StringRef text, llvm::StringRef separators,
              llvm::function_ref<llvm::Error(const Record &)> visit);

/// Returns the separator that Excel's first line `sep=;` names, or 0.
char getDeclaredSeparator(const Record &record);

} // namespace mlir::tweeze::io

#endif // TWEEZE_LIB_IO_RECORDS_H
