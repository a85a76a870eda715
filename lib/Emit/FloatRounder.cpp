//===- FloatRounder.cpp - From digits to the nearest float ----------------===//
//
// One multiplication by a power of ten from a table puts the number within a
// few units of a 64-bit mantissa, as in Eisel and Lemire's method. That settles
// the rounding unless the point halfway between two floats is in the same
// interval, which for f64 is about one number in 500. Then long division
// compares the digits with that point exactly, however many there are.
//
//===----------------------------------------------------------------------===//

#include "Emit/FloatRounder.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/Support/Error.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tweeze;

/// A significand is below 10^kMaxDigits.
static constexpr int64_t kMaxDigits = 19;
/// A long number is a list of limbs, the lowest first. They are narrow enough
/// for a product with any unsigned i64 to fit in a signed i128.
static constexpr int64_t kLimbWidth = 60;

static Value shiftRightSigned(ScalarBuilder &b, Value x, int64_t count) {
  return arith::ShRSIOp::create(b, x, b.convert(count, x.getType()));
}

static Value widen(ScalarBuilder &b, Value x) {
  return b.convertUnsigned(x, b.getIntegerType(128));
}

namespace {
struct Difference {
  Values limbs;
  Value isNegative;
};
} // namespace

/// Returns `x * xFactor - y * yFactor`. An empty `y` is 0, and a null factor is
/// 1.
static Difference combine(ScalarBuilder &b, ValueRange x, Value xFactor,
                          ValueRange y = {}, Value yFactor = {}) {
  auto scale = [&](Value limb, Value factor) {
    Value wide = widen(b, limb);
    return factor ? b.mul(wide, widen(b, factor)) : wide;
  };
  Values limbs;
  Value carry = b.zero(b.getIntegerType(128));
  for (auto [i, limb] : llvm::enumerate(x)) {
    Value sum = b.add(scale(limb, xFactor), carry);
    if (!y.empty())
      sum = b.sub(sum, scale(y[i], yFactor));
    limbs.push_back(b.bitAnd(b.i64(sum), (int64_t(1) << kLimbWidth) - 1));
    carry = shiftRightSigned(b, sum, kLimbWidth);
  }
  return {limbs, b.lt(carry, 0)};
}

/// Returns `x * 5^fives * 2^twos`, where a negative power counts as 0.
static Values multiplyByPowers(ScalarBuilder &b, Value x, Value fives,
                               Value twos, size_t numLimbs) {
  Values limbs(numLimbs, b.i64(0));
  limbs.front() = x;
  Value numSteps = b.max(fives, b.ceilDiv(b.max(twos, 0), kLimbWidth));
  return b.forRange(0, numSteps, 1, limbs, [&](Value step, ValueRange soFar) {
    Value shift = b.clamp(b.sub(twos, b.mul(step, kLimbWidth)), 0, kLimbWidth);
    Value five = b.select(b.lt(step, fives), b.i64(5), 1);
    return combine(b, soFar, b.shiftLeft(five, shift)).limbs;
  });
}

FloatRounder::FloatRounder(KernelBuilder &b, const ByteReader &bytes,
                           FloatType type)
    : b(b), bytes(bytes), type(type), precision(type.getFPMantissaWidth()) {
  const llvm::fltSemantics &semantics = type.getFloatSemantics();
  auto toPowerOfTen = [](int64_t exponent) {
    return static_cast<int64_t>(
        std::floor(static_cast<double>(exponent) * std::log10(2.0)));
  };
  minExponent = APFloat::semanticsMinExponent(semantics) - (precision - 1);
  minPower = toPowerOfTen(minExponent - 1) - kMaxDigits;
  maxPower = toPowerOfTen(APFloat::semanticsMaxExponent(semantics) + 1) + 1;
  powers = buildPowers();
}

Value FloatRounder::buildPowers() {
  SmallVector<APInt> mantissas;
  for (int64_t power : llvm::seq_inclusive(minPower, maxPower)) {
    // This format stores all 64 bits of its mantissa, in the lowest word.
    APFloat number(APFloat::x87DoubleExtended());
    llvm::cantFail(number.convertFromString("1e" + std::to_string(power),
                                            APFloat::rmTowardZero));
    mantissas.push_back(number.bitcastToAPInt().trunc(64));
  }
  auto tableType =
      RankedTensorType::get(maxPower - minPower + 1, b.getI64Type());
  return arith::ConstantOp::create(
      b, DenseElementsAttr::get(tableType, mantissas));
}

FloatRounder::Estimate FloatRounder::normalize(Estimate estimate) {
  Value shift =
      math::CountLeadingZerosOp::create(b, b.bitOr(estimate.mantissa, 1));
  return {b.shiftLeft(estimate.mantissa, shift),
          b.sub(estimate.exponent, shift), b.shiftLeft(estimate.error, shift)};
}

FloatRounder::Estimate FloatRounder::estimateHex(const FloatText &text) {
  // The lowest bit stands in for the dropped digits, which only break a tie.
  Value sticky = b.convertUnsigned(text.isTruncated, b.getI64Type());
  return {b.bitOr(text.significand, sticky), text.exponent, b.i64(0)};
}

FloatRounder::Estimate FloatRounder::estimateDecimal(const FloatText &text) {
  Estimate digits =
      normalize({text.significand, b.i64(0),
                 b.convertUnsigned(text.isTruncated, b.getI64Type())});
  Value power = clampPower(text.exponent);
  Value product =
      arith::MulUIExtendedOp::create(b, digits.mantissa,
                                     b.read(powers, b.sub(power, minPower)))
          .getHigh();
  // This is floor(power * log2(10)) for every power in the table.
  Value exponent = shiftRightSigned(b, b.mul(power, 217706), 16);
  // Cutting off the table's entry and the product each lose less than a unit.
  return {product, b.add(b.add(digits.exponent, exponent), 1),
          b.add(digits.error, 2)};
}

Value FloatRounder::compareExactly(const FloatText &text, Value mantissa,
                                   Value exponent) {
  // Divided by the text's power of ten, the other number is a fraction.
  auto numLimbs = static_cast<size_t>(std::ceil(
      (68 - std::log2(5.0) * static_cast<double>(minPower)) / kLimbWidth));
  Value power = clampPower(text.exponent);
  Value twos = b.sub(exponent, power);
  Values numerator =
      multiplyByPowers(b, mantissa, b.sub(0, power), twos, numLimbs);
  Values denominator =
      multiplyByPowers(b, b.i64(1), power, b.sub(0, twos), numLimbs);

  // Each step takes off one digit, of which the significand is the first. While
  // they are the quotient's, the remainder is in [0, denominator).
  auto subtractDigit = [&](ValueRange state) {
    Value next = state[0];
    Difference remainder =
        combine(b, state.drop_front(3), state[1], denominator, state[2]);
    Value isBelow =
        combine(b, remainder.limbs, nullptr, denominator).isNegative;
    Value order = b.select(remainder.isNegative, b.i64(1),
                           b.select(isBelow, b.i64(0), -1));
    Values tested = {b.all({b.eq(order, 0), b.lt(next, text.rest.end)}), next,
                     order};
    tested.append(remainder.limbs);
    return tested;
  };
  auto readDigit = [&](ValueRange state) {
    Value byte = bytes.readByte(state[0]);
    Value isPoint = b.eq(byte, '.');
    Values next = {b.add(state[0], 1), b.select(isPoint, b.i64(1), 10),
                   b.select(isPoint, 0, b.sub(byte, '0'))};
    llvm::append_range(next, state.drop_front(2));
    return next;
  };
  Values initial = {text.rest.begin, b.i64(1), text.significand};
  initial.append(numerator);
  Values last = b.whileLoop(initial, subtractDigit, readDigit);

  Value left = b.i64(0);
  for (Value limb : ArrayRef(last).drop_front(2))
    left = b.bitOr(left, limb);
  return b.select(b.eq(last[1], 0), b.sub(0, left), last[1]);
}

Value FloatRounder::roundMagnitude(const FloatText &text) {
  auto unpack = [](Estimate estimate) {
    return Values{estimate.mantissa, estimate.exponent, estimate.error};
  };
  Values parts = b.ifElse(
      text.isHex, [&] { return unpack(estimateHex(text)); },
      [&] { return unpack(estimateDecimal(text)); });
  Estimate estimate = normalize({parts[0], parts[1], parts[2]});

  // Dropping 66 bits or more leaves less than half a unit, even with the error.
  Value subnormalDrop = b.sub(minExponent, estimate.exponent);
  Value drop = b.clamp(subnormalDrop, 64 - precision, 66);
  Value mantissa = widen(b, estimate.mantissa);
  Value down = b.shiftRight(mantissa, widen(b, drop));
  Value halfway = b.add(b.mul(down, 2), 1);
  Value halfDrop = b.sub(drop, 1);
  Value shortfall = b.sub(b.shiftLeft(halfway, widen(b, halfDrop)), mantissa);
  Value order = b.ifElse(
      b.ltUnsigned(shortfall, widen(b, estimate.error)),
      [&] {
        return Values{compareExactly(text, b.i64(halfway),
                                     b.add(estimate.exponent, halfDrop))};
      },
      [&] {
        Value ifNotBelow =
            b.convertUnsigned(b.ne(shortfall, 0), b.getI64Type());
        return Values{b.select(b.lt(0, shortfall), -1, ifNotBelow)};
      })[0];
  Value kept = b.i64(down);
  Value isUp = b.lt(0, b.add(order, b.bitAnd(kept, 1)));

  // A normal mantissa's top bit adds 1 to the exponent, and so may rounding up.
  int64_t maxField = (int64_t(1) << (type.getWidth() - precision)) - 1;
  Value field = b.clamp(b.sub(64 - precision, subnormalDrop), 0, maxField);
  Value bits = b.add(b.shiftLeft(field, precision - 1), kept);
  return b.minUnsigned(b.add(bits, b.convertUnsigned(isUp, b.getI64Type())),
                       maxField << (precision - 1));
}

Value FloatRounder::round(const FloatText &text) {
  auto getBits = [](const APFloat &number) {
    return number.bitcastToAPInt().getSExtValue();
  };
  const llvm::fltSemantics &semantics = type.getFloatSemantics();
  auto withoutDigits = [&] {
    Value bits = b.select(text.isInfinity,
                          b.i64(getBits(APFloat::getInf(semantics))), 0);
    return Values{
        b.select(text.isNan, getBits(APFloat::getQNaN(semantics)), bits)};
  };
  Value bits = b.ifElse(
      b.ne(text.significand, 0), [&] { return Values{roundMagnitude(text)}; },
      withoutDigits)[0];
  Value sign = b.shiftLeft(b.convertUnsigned(text.isNegative, b.getI64Type()),
                           type.getWidth() - 1);
  return b.convert(b.bitOr(bits, sign), b.getIntegerType(type.getWidth()));
}
