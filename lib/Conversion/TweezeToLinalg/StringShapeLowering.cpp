//===- StringShapeLowering.cpp - Upstream ops that rearrange strings ------===//
//
// Each of these ops is applied to the spans. Upstream leaves bad extents and
// offsets undefined; on strings they are checked, since a wild span would be
// followed into the bytes.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Returns a list of integers that an op holds partly as attributes.
static Values getMixed(OpLowering &b, ArrayRef<int64_t> known,
                       ArrayRef<ValueRange> operands) {
  const ValueRange *next = operands.begin();
  return llvm::map_to_vector(known, [&](int64_t value) {
    return ShapedType::isDynamic(value) ? (next++)->front() : b.index(value);
  });
}

/// Returns whether `extents` are a shape with `size` elements.
static Value hasSize(OpLowering &b, ArrayRef<Value> extents, Value size) {
  Values fits;
  Value product = b.i64(1);
  for (Value extent : extents) {
    fits.push_back(b.le(0, extent));
    product = b.mulSaturating(product, extent);
  }
  fits.push_back(b.eq(product, size));
  return b.all(fits);
}

/// Applies `op` itself to the spans of its first operand.
static Replacements applyToSpans(OpLowering &b, Operation *op,
                                 ArrayRef<ValueRange> operands) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  auto apply = [&](Value spans) {
    Operation *copy = op->clone();
    copy->setOperand(0, spans);
    for (unsigned i : llvm::seq(1U, op->getNumOperands()))
      copy->setOperand(i, operands[i].front());
    copy->getResult(0).setType(type.clone(getElementTypeOrSelf(spans)));
    return b.insert(copy)->getResult(0);
  };
  return {Strings::fromParts(operands.front()).rearrange(apply).getParts()};
}

static Replacements lowerSelect(OpLowering &b, arith::SelectOp,
                                Operands<arith::SelectOp> operands) {
  Values parts;
  for (auto [ifTrue, ifFalse] :
       llvm::zip_equal(operands.getTrueValue(), operands.getFalseValue()))
    parts.push_back(b.select(operands.getCondition().front(), ifTrue, ifFalse));
  return {parts};
}

static Replacements lowerDim(OpLowering &b, tensor::DimOp op,
                             Operands<tensor::DimOp> operands) {
  Values extents =
      b.getExtents(Strings::fromParts(operands.getSource()).begins);
  Value dim = operands.getIndex().front();
  Value rank = b.index(static_cast<int64_t>(extents.size()));
  b.require(b.ltUnsigned(dim, rank), FailureKind::OutOfRange,
            "dimension {values} is outside rank {bound}", {{dim}, {rank}});
  Value result = extents.front();
  for (auto [i, extent] : llvm::enumerate(extents))
    result = b.select(b.eq(dim, static_cast<int64_t>(i)), extent, result);
  return {{result}};
}

static Replacements lowerCast(OpLowering &b, tensor::CastOp op,
                              Operands<tensor::CastOp> operands) {
  Strings source = Strings::fromParts(operands.getSource());
  b.requireResultShape(op.getResult(), b.getExtents(source.begins));
  return applyToSpans(b, op, operands.getOperands());
}

static Replacements lowerEmpty(OpLowering &b, tensor::EmptyOp op,
                               Operands<tensor::EmptyOp> operands) {
  ArrayRef<int64_t> shape = op.getType().getShape();
  Values extents = getMixed(b, shape, operands.getDynamicSizes());
  b.requireNonNegative(extents);
  b.requireCountable(extents);
  return {Strings::splat(b, {extents, llvm::to_vector(shape)}, "").getParts()};
}

static constexpr StringLiteral kBadReshape =
    "strings of shape [{bound}] cannot take the shape [{values}]";

static Replacements lowerReshape(OpLowering &b, tensor::ReshapeOp op,
                                 Operands<tensor::ReshapeOp> operands) {
  Strings source = Strings::fromParts(operands.getSource());
  Values extents;
  for (int64_t dim : llvm::seq(op.getType().getRank()))
    extents.push_back(
        b.index(b.read(operands.getShape().front(), b.index(dim))));
  Values old = b.getExtents(source.begins);
  b.require(hasSize(b, extents, b.product(old)), FailureKind::InvalidShape,
            kBadReshape, {extents, old});
  TensorBuilder::Domain domain = b.requireResultShape(op.getResult(), extents);
  auto reshape = [&](Value spans) -> Value {
    if (llvm::count_if(domain.shape, ShapedType::isDynamic) < 2)
      return b.reshape(spans, domain);
    // Upstream's expand-strided-metadata crashes on an expansion into several
    // dynamic extents.
    Value flat = b.flatten(spans);
    return b.map(domain, b.getI64Type(), [&](ArrayRef<Value> at) {
      return Values{b.read(flat, b.linearize(at, domain.extents))};
    })[0];
  };
  return {source.rearrange(reshape).getParts()};
}

static Replacements lowerExpandShape(OpLowering &b, tensor::ExpandShapeOp op,
                                     Operands<tensor::ExpandShapeOp> operands) {
  Values extents =
      getMixed(b, op.getStaticOutputShape(), operands.getOutputShape());
  Values old = b.getExtents(Strings::fromParts(operands.getSrc()).begins);
  Values fits;
  for (auto [group, size] : llvm::zip_equal(op.getReassociationIndices(), old))
    fits.push_back(
        hasSize(b, ArrayRef(extents).slice(group.front(), group.size()), size));
  b.require(b.all(fits), FailureKind::InvalidShape, kBadReshape,
            {extents, old});
  b.requireResultShape(op.getResult(), extents);
  return applyToSpans(b, op, operands.getOperands());
}

static Replacements
lowerCollapseShape(OpLowering &b, tensor::CollapseShapeOp op,
                   Operands<tensor::CollapseShapeOp> operands) {
  b.requireCountable(
      b.getExtents(Strings::fromParts(operands.getSrc()).begins));
  return applyToSpans(b, op, operands.getOperands());
}

/// Returns whether a strided range lies in [0, extent).
static Value isInside(OpLowering &b, Value offset, Value size, Value stride,
                      Value extent) {
  Value goesBack = b.lt(stride, 0);
  Value step = b.select(goesBack, b.sub(0, stride), stride);
  Value room = b.select(goesBack, offset, b.sub(b.sub(extent, offset), 1));
  Value fits =
      b.all({b.lt(0, size), b.ltUnsigned(offset, extent),
             b.leUnsigned(b.mulSaturating(b.sub(size, 1), step), room)});
  return b.bitOr(fits, b.all({b.eq(size, 0), b.leUnsigned(offset, extent)}));
}

/// Fails unless the slice that `op` names lies in `whole`, and returns its
/// sizes.
template <typename OpT>
static Values requireSliceInside(OpLowering &b, OpT op, Operands<OpT> operands,
                                 ValueRange whole) {
  Values offsets = getMixed(b, op.getStaticOffsets(), operands.getOffsets());
  Values sizes = getMixed(b, op.getStaticSizes(), operands.getSizes());
  Values strides = getMixed(b, op.getStaticStrides(), operands.getStrides());
  Values extents = b.getExtents(Strings::fromParts(whole).begins);
  Values fits;
  Values shown;
  for (auto [offset, size, stride, extent] :
       llvm::zip_equal(offsets, sizes, strides, extents)) {
    fits.push_back(isInside(b, offset, size, stride, extent));
    shown.append({offset, size, stride});
  }
  b.require(b.all(fits), FailureKind::OutOfRange,
            "the offset, size and stride of each dimension, [{values}], reach "
            "outside shape [{bound}]",
            {shown, extents});
  return sizes;
}

static Replacements
lowerExtractSlice(OpLowering &b, tensor::ExtractSliceOp op,
                  Operands<tensor::ExtractSliceOp> operands) {
  requireSliceInside(b, op, operands, operands.getSource());
  return applyToSpans(b, op, operands.getOperands());
}

/// Only an op that passed `isTileInsertion` gets here.
static Replacements lowerInsertSlice(OpLowering &b, tensor::InsertSliceOp op,
                                     Operands<tensor::InsertSliceOp> operands) {
  Strings tile = Strings::fromParts(operands.getSource());
  Strings all = Strings::fromParts(operands.getDest());
  Values sizes = requireSliceInside(b, op, operands, operands.getDest());
  b.requireEqual(
      b.getExtents(tile.begins), sizes,
      "the source has shape [{values}], but the slice has [{bound}]");
  auto insert = [&](Value source, Value dest) -> Value {
    return tensor::InsertSliceOp::create(b, source, dest, op.getMixedOffsets(),
                                         op.getMixedSizes(),
                                         op.getMixedStrides());
  };
  return {Strings{insert(tile.begins, all.begins), insert(tile.ends, all.ends),
                  tile.bytes}
              .getParts()};
}

void tweeze::addStringShapeLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerCast);
  lowerings.add(lowerCollapseShape);
  lowerings.add(lowerDim);
  lowerings.add(lowerEmpty);
  lowerings.add(lowerExpandShape);
  lowerings.add(lowerExtractSlice);
  lowerings.add(lowerInsertSlice);
  lowerings.add(lowerReshape);
  lowerings.add(lowerSelect);
}
