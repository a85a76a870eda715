//===- Bytes.h - Reading the bytes of strings -------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_EMIT_BYTES_H
#define TWEEZE_LIB_EMIT_BYTES_H

#include "Emit/KernelBuilder.h"

namespace mlir::tweeze {

/// Builds code that reads spans of one `bytes`. It never reads outside `bytes`,
/// and ignores what it reads outside a span. All its integers are i64.
///
/// A *word* is up to eight bytes, with the first in the lowest bits.
class ByteReader {
public:
  static constexpr int64_t kWordSize = 8;

  ByteReader(KernelBuilder &b, Value bytes);

  Value getNumBytes() const { return numBytes; }
  Value getSize(Span span) const { return b.sub(span.end, span.begin); }

  Value readByte(Value offset) const;
  /// Returns the byte at `offset` if `isInside`, or else 0.
  Value readByteIf(Value isInside, Value offset) const;
  /// Returns the first word of `span`, padded with zeros.
  Value readWord(Span span) const;
  /// Returns the word at `offset` if one load can fetch it, or else 0.
  Value readWordIfCheap(Value offset) const;

  /// Returns whether `span` holds the same bytes as `otherSpan` of `other`.
  Value isEqual(Span span, const ByteReader &other, Span otherSpan) const;

private:
  /// Returns whether `loadWord` may be used at `offset`.
  Value canLoadWord(Value offset) const;
  Value loadWord(Value offset) const;

  KernelBuilder &b;
  Value bytes;
  Value numBytes;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_EMIT_BYTES_H
