//===- OpLowering.cpp - What the lowerings of all ops share ---------------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"

#include "Dialect/IR/Shapes.h"
#include "Dialect/IR/StringShapeChecks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

Value OpLowering::getNumbers(ValueRange operand) {
  Value numbers = llvm::getSingleElement(operand);
  auto type = cast<RankedTensorType>(numbers.getType());
  if (!type.getElementType().isUnsignedInteger())
    return numbers;
  return tensor::BitcastOp::create(
      *this, type.clone(getIntegerType(type.getElementTypeBitWidth())),
      numbers);
}

/// Returns what a failure calls the op that is to blame.
static StringRef getCulprit(Operation *op) {
  auto other = op->getAttrOfType<StringAttr>(kCulpritAttrName);
  if (other && RegisteredOperationName::lookup(other, op->getContext()))
    return other;
  return isa<TweezeDialect>(op->getDialect()) ? op->getName().stripDialect()
                                              : op->getName().getStringRef();
}

void OpLowering::beginFailure(Value condition, FailureKind kind,
                              const Twine &format) {
  auto failIf = FailIfOp::create(*this, condition, static_cast<uint64_t>(kind),
                                 getCulprit(op), format.str());
  createBlock(&failIf.getRegion());
}

void OpLowering::endFailure(Value position, ArrayRef<Value> coordinates,
                            const Offence &offence) {
  auto widen = [&](ArrayRef<Value> list) {
    return llvm::map_to_vector(list, [&](Value x) { return i64(x); });
  };
  Values lists[] = {widen(coordinates), widen(offence.values),
                    widen(offence.bound)};
  auto details =
      DetailsOp::create(*this, position, lists[0], lists[1], lists[2]);
  setInsertionPointAfter(details->getParentOp());
}

void OpLowering::require(Value condition, FailureKind kind, const Twine &format,
                         const Offence &offence) {
  if (matchPattern(condition, m_One()))
    return;
  beginFailure(bitNot(condition), kind, format);
  endFailure(/*position=*/nullptr, /*coordinates=*/{}, offence);
  GuardOp::create(*this);
}

void OpLowering::requireEqual(ArrayRef<Value> found, ArrayRef<Value> expected,
                              const Twine &format) {
  Values matches;
  for (auto [left, right] : llvm::zip_equal(found, expected))
    matches.push_back(eq(left, right));
  require(all(matches), FailureKind::InvalidShape, format,
          {Values(found), Values(expected)});
}

void OpLowering::requireNonNegative(ArrayRef<Value> extents) {
  Values signs =
      llvm::map_to_vector(extents, [&](Value extent) { return le(0, extent); });
  require(all(signs), FailureKind::InvalidShape,
          "shape [{values}] has a negative extent", {Values(extents), {}});
}

void OpLowering::requireCountable(ArrayRef<Value> extents) {
  if (extents.size() < 2)
    return;
  Value size = i64(1);
  for (Value extent : extents)
    size = mulSaturating(size, max(extent, 1));
  require(le(0, size), FailureKind::OutOfMemory,
          "the size of shape [{values}] overflows 64 bits",
          {Values(extents), {}});
}

Values OpLowering::requireBroadcast(StringRef lhsName, Value lhs,
                                    StringRef rhsName, Value rhs) {
  Values left = getExtents(lhs);
  Values right = getExtents(rhs);
  require(canBroadcast(left, right), FailureKind::InvalidShape,
          rhsName + " shape [{values}] does not broadcast with " + lhsName +
              " shape [{bound}]",
          {right, left});
  return getValueOrCreateConstantIndexOp(
      *this, getLoc(), reifyBroadcast(*this, getLoc(), lhs, rhs));
}

TensorBuilder::Domain OpLowering::requireResultShape(Value result,
                                                     ArrayRef<Value> extents) {
  Domain domain{Values(extents), llvm::to_vector(getShape(result))};
  for (auto [extent, declared] : llvm::zip_equal(domain.extents, domain.shape))
    if (ShapedType::isStatic(declared))
      extent = index(declared);
  requireEqual(extents, domain.extents,
               "the result has shape [{values}], but its type needs [{bound}]");
  return domain;
}

void OpLowering::requireEach(ArrayRef<Value> extents, FailureKind kind,
                             const Twine &format,
                             function_ref<Value(ArrayRef<Value>)> isValid,
                             function_ref<Offence(ArrayRef<Value>)> describe) {
  Domain domain = getDomain(extents);
  if (llvm::is_contained(domain.shape, 0))
    return;

  // A minimum is the same in any order, so any schedule finds this offender.
  Value none = i64(std::numeric_limits<int64_t>::max());
  Value minimum = reduce(
      domain, fill(Domain(), none), [&](ArrayRef<Value> at, Value soFar) {
        Value valid = isValid(at);
        return min(soFar, select(valid, none, linearize(at, extents)));
      });
  Value first = read(minimum, {});

  beginFailure(ne(first, none), kind, format);
  Values at = delinearize(index(first), extents);
  endFailure(first, at, describe(at));
}

namespace {
class LoweringPattern : public ConversionPattern {
public:
  LoweringPattern(const TypeConverter &converter, StringRef opName,
                  MLIRContext *context, LoweringSet::Lower lower,
                  LoweringOptions options)
      : ConversionPattern(converter, opName, /*benefit=*/1, context),
        lower(std::move(lower)), options(options) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isa<TweezeDialect>(op->getDialect()) &&
        llvm::none_of(op->getOperandTypes(), isStringTensor) &&
        llvm::none_of(op->getResultTypes(), isStringTensor))
      return rewriter.notifyMatchFailure(op, "an upstream op without strings");

    OpLowering b(op, rewriter, options);
    Replacements replacements = lower(b, op, operands);
    for (auto [values, type] :
         llvm::zip_equal(replacements, op->getResultTypes()))
      if (getElementTypeOrSelf(type).isUnsignedInteger())
        values = {tensor::BitcastOp::create(b, type, values.front())};
    rewriter.replaceOpWithMultiple(op, replacements);
    return success();
  }

private:
  LoweringSet::Lower lower;
  LoweringOptions options;
};
} // namespace

void LoweringSet::add(StringRef opName, Lower lower) {
  patterns.add<LoweringPattern>(converter, opName, patterns.getContext(),
                                std::move(lower), options);
}
