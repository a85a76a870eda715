//===- FloatRounder.h - From digits to the nearest float --------*- C++ -*-===//

#ifndef TWEEZE_LIB_EMIT_FLOATROUNDER_H
#define TWEEZE_LIB_EMIT_FLOATROUNDER_H

#include "Emit/NumberSyntax.h"

namespace mlir::tweeze {

/// Builds code that rounds the text of a float correctly. The code calls
/// nothing and writes no memory, so it can be part of a kernel on any target.
class FloatRounder {
public:
  /// Builds a table, so it belongs outside the kernel.
  FloatRounder(KernelBuilder &b, const ByteReader &bytes, FloatType type);

  /// Returns the bits of the float, as an integer of its width.
  Value round(const FloatText &text);

private:
  /// A number in [mantissa, mantissa + error) * 2^exponent, where the top bit
  /// of `mantissa` is set. If `error` is 0, it is the lower end.
  struct Estimate {
    Value mantissa;
    Value exponent;
    Value error;
  };

  Value buildPowers();
  Estimate normalize(Estimate estimate);
  Estimate estimateHex(const FloatText &text);
  Estimate estimateDecimal(const FloatText &text);
  /// Returns the bits of the magnitude, if the significand is not 0.
  Value roundMagnitude(const FloatText &text);
  /// Returns a number with the sign of `text - mantissa * 2^exponent`. The two
  /// must be close.
  Value compareExactly(const FloatText &text, Value mantissa, Value exponent);
  Value clampPower(Value power) { return b.clamp(power, minPower, maxPower); }

  KernelBuilder &b;
  const ByteReader &bytes;
  FloatType type;
  /// The bits of a mantissa, with the implicit one.
  int64_t precision;
  /// The smallest positive float is 2^minExponent.
  int64_t minExponent;
  /// At these powers of ten and beyond, any significand gives 0 or infinity.
  int64_t minPower;
  int64_t maxPower;
  /// The leading 64 bits of each power of ten.
  Value powers;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_EMIT_FLOATROUNDER_H
