//===- Strings.h - How a string tensor is stored ----------------*- C++ -*-===//
//
// A string tensor is three plain tensors. `begins` and `ends` have its shape
// and hold i64 offsets into `bytes`, a tensor<?xi8>:
//
//   ["lo", "Hello"]  =  begins [3, 0], ends [5, 5], bytes "Hello"
//
// So picking or cutting strings only computes on integers, and hands the same
// `bytes` on: they are never written, and stay with whoever owned them.
//
// Every span satisfies 0 <= begin <= end <= size(bytes), even after a failure.
// The ops by which strings enter establish this, and all others rely on it. The
// placeholders of a skipped block do not, and a guard keeps every op from them.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_EMIT_STRINGS_H
#define TWEEZE_LIB_EMIT_STRINGS_H

#include "Support/TensorBuilder.h"

namespace mlir::tweeze {

/// One string.
struct Span {
  Value begin;
  Value end;

  Span convert(ScalarBuilder &b, Type type) const {
    return {b.convert(begin, type), b.convert(end, type)};
  }
};

/// Returns i32 if the spans of a string tensor came in as such, or else i64.
/// Arithmetic in that type is exact, and a vector holds twice as many.
Type getSpanType(Value stringTensor);

/// A lowered string tensor.
struct Strings {
  Value begins;
  Value ends;
  Value bytes;

  /// The parts' names in lowered signatures, in order.
  static constexpr std::array<StringLiteral, 3> kPartNames = {"begins", "ends",
                                                              "bytes"};
  static SmallVector<Type> getPartTypes(RankedTensorType stringTensor);
  static Strings fromParts(ValueRange parts) {
    return {parts[0], parts[1], parts[2]};
  }
  Values getParts() const { return {begins, ends, bytes}; }

  /// Returns the strings of `bytes` that `buildSpan` gives for each coordinate.
  static Strings map(TensorBuilder &b, const TensorBuilder::Domain &domain,
                     Value bytes,
                     function_ref<Span(ArrayRef<Value>)> buildSpan);
  /// Returns a tensor in which each string is all of `bytes`.
  static Strings splat(TensorBuilder &b, const TensorBuilder::Domain &domain,
                       StringRef bytes);
  /// Returns the constant `bytes` part.
  static Value buildBytes(TensorBuilder &b, StringRef bytes);

  /// Applies a function that moves a tensor's elements around.
  Strings rearrange(function_ref<Value(Value)> apply) const {
    return {apply(begins), apply(ends), bytes};
  }

  /// Returns the span at `coordinates`.
  Span read(TensorBuilder &b, ArrayRef<Value> coordinates) const {
    return {b.read(begins, coordinates), b.read(ends, coordinates)};
  }
  Span readBroadcast(TensorBuilder &b, const TensorBuilder::Domain &domain,
                     ArrayRef<Value> coordinates) const {
    return {b.readBroadcast(begins, domain, coordinates),
            b.readBroadcast(ends, domain, coordinates)};
  }
  /// Returns the size of `bytes`, as an i64.
  Value getNumBytes(TensorBuilder &b) const {
    return b.i64(b.getExtents(bytes).front());
  }
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_EMIT_STRINGS_H
