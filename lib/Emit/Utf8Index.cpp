//===- Utf8Index.cpp - Jumping through long UTF-8 -------------------------===//

#include "Emit/Utf8Index.h"

#include "Dialect/IR/Shapes.h"
#include "Emit/Utf8.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::tweeze;

static constexpr int64_t kStretchSize = Utf8Index::kNear / 3;
static constexpr int64_t kMaskSize = 64;
/// An index pays once the bytes would be scanned more often than this.
static constexpr int64_t kMaxScans = 4;
/// One row of this many is looked at, which costs little beside doing them all.
static constexpr int64_t kRowsPerSample = 256;
static constexpr int64_t kMaxSamples = 1 << 20;

/// Counts the units that start in the `size` bytes on one side of `from`. It
/// reads up to kMaskSize bytes further.
static Value countUnitStarts(KernelBuilder &b, Value bytes, Value from,
                             Value size, bool isForward) {
  auto addMask = [&](Value i, ValueRange soFar) {
    Value done = b.i64(i);
    Value excess = b.max(b.sub(b.add(done, kMaskSize), size), 0);
    Value low =
        isForward ? b.add(from, done) : b.sub(from, b.add(done, kMaskSize));
    Value mask = loadUnitStarts(b, bytes, low, kMaskSize);
    mask = isForward ? b.shiftLeft(mask, excess) : b.shiftRight(mask, excess);
    return Values{b.add(soFar[0], math::CtPopOp::create(b, mask))};
  };
  return b.forRange(0, size, kMaskSize, b.i64(0), addMask)[0];
}

/// Estimates the sum of `getReach` over `domain` from a sample. The rows are
/// scattered, so that no regular pattern hides between them.
static Value estimateScans(KernelBuilder &b,
                           const TensorBuilder::Domain &domain,
                           function_ref<Value(ArrayRef<Value>)> getReach) {
  Value numRows = b.i64(b.product(domain.extents));
  Value stride = b.max(b.minUnsigned(numRows, kRowsPerSample),
                       b.add(b.divUnsigned(numRows, kMaxSamples), 1));
  auto addSample = [&](ArrayRef<Value> sample, Value soFar) {
    Value number = b.i64(sample[0]);
    Value scatter = b.shiftRight(b.mul(number, 0x9E3779B1), 16);
    Value row = b.add(b.mul(number, stride), b.remUnsigned(scatter, stride));
    return b.add(soFar, getReach(b.delinearize(b.index(row), domain.extents)));
  };
  Value sum = b.reduce(
      TensorBuilder::getDomain(Values{b.index(b.divUnsigned(numRows, stride))}),
      b.fill(TensorBuilder::Domain(), b.i64(0)), addSample);
  return b.mulSaturating(b.read(sum, {}), stride);
}

std::optional<Utf8Index>
Utf8Index::build(KernelBuilder &b, Value bytes,
                 const TensorBuilder::Domain &domain,
                 function_ref<Value(ArrayRef<Value>)> getReach) {
  if (!b.canUseVectors() || llvm::is_contained(domain.shape, 0) ||
      (ShapedType::isStaticShape(domain.shape) &&
       countElements(domain.shape) <= kMaxScans))
    return std::nullopt;

  Value numBytes = b.i64(b.getExtents(bytes).front());
  Value scans = estimateScans(b, domain, [&](ArrayRef<Value> at) {
    Value reach = getReach(at);
    return b.select(b.lt(kNear, reach), reach, 0);
  });
  Value size = b.index(b.select(b.ltUnsigned(b.mul(numBytes, kMaxScans), scans),
                                b.divUnsigned(numBytes, kStretchSize), 0));
  auto addStretch = [&](Value i, ValueRange state) {
    Value found = countUnitStarts(b, bytes, b.mul(b.i64(i), kStretchSize),
                                  b.i64(kStretchSize), /*isForward=*/true);
    return Values{b.write(state[1], state[0], i), b.add(state[1], found)};
  };
  Value totals = b.empty({{size}, {ShapedType::kDynamic}}, b.getI64Type());
  return Utf8Index(bytes,
                   b.forRange(0, size, 1, {totals, b.i64(0)}, addStretch)[0]);
}

Values Utf8Index::jump(KernelBuilder &b, Value from, Value limit, Value count,
                       bool isForward) const {
  auto getGap = [&](Value near, Value far) {
    return isForward ? b.sub(far, near) : b.sub(near, far);
  };
  Value last = b.sub(b.i64(b.getExtents(totals).front()), 1);
  // Returns the stretch that begins at `offset`, or the nearest on one side.
  auto findStretch = [&](Value offset, bool roundsUp) {
    return b.min(roundsUp ? b.ceilDiv(offset, kStretchSize)
                          : b.divUnsigned(offset, kStretchSize),
                 last);
  };

  auto search = [&] {
    Value first = findStretch(from, isForward);
    Value left =
        b.sub(count, countUnitStarts(b, bytes, from,
                                     getGap(from, b.mul(first, kStretchSize)),
                                     isForward));
    Value base = b.read(totals, first);
    auto countTo = [&](Value stretch) {
      return getGap(base, b.read(totals, stretch));
    };
    // Bisects between a stretch that is near enough and one that is not.
    Value beyond = b.add(findStretch(limit, !isForward), isForward ? 1 : -1);
    Value found = b.whileLoop(
        {first, beyond},
        [&](ValueRange ends) {
          return Values{b.lt(1, getGap(ends[0], ends[1])), ends[0], ends[1]};
        },
        [&](ValueRange ends) {
          Value middle = b.shiftRight(b.add(ends[0], ends[1]), 1);
          Value isNear = b.lt(countTo(middle), left);
          return Values{b.select(isNear, middle, ends[0]),
                        b.select(isNear, ends[1], middle)};
        })[0];
    return Values{b.mul(found, kStretchSize), b.sub(left, countTo(found))};
  };
  Value isFar = b.all(
      {b.lt(kNear, getGap(from, limit)), b.lt(kNear, count), b.le(0, last)});
  return b.ifElse(isFar, search, [&] { return Values{from, count}; });
}
