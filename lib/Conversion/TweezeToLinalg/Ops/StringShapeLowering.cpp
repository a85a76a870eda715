//===- StringShapeLowering.cpp - Upstream ops that rearrange strings ------===//
//
// Each of these ops is checked, and then applied to the spans.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"
#include "Dialect/IR/Shapes.h"
#include "Dialect/IR/StringShapeChecks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Fails unless the extents and offsets of `op` are valid.
static void requireValid(OpLowering &b, Operation *op,
                         ArrayRef<ValueRange> operands) {
  // The first part of strings has their shape.
  Values firsts =
      llvm::map_to_vector(operands, [](ValueRange x) { return x.front(); });
  for (const ShapeCheck &check : buildStringShapeChecks(
           b, op, firsts, [&](Value tensor) { return b.getExtents(tensor); }))
    b.require(check.holds, getFailureKind(check.kind), check.format,
              {check.values, check.bound});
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

template <typename OpT>
static Replacements lowerOnSpans(OpLowering &b, OpT op,
                                 Operands<OpT> operands) {
  requireValid(b, op, operands.getOperands());
  return applyToSpans(b, op, operands.getOperands());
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
  requireValid(b, op, operands.getOperands());
  Value result = extents.front();
  for (auto [i, extent] : llvm::enumerate(extents))
    result = b.select(b.eq(dim, static_cast<int64_t>(i)), extent, result);
  return {{result}};
}

static Replacements lowerEmpty(OpLowering &b, tensor::EmptyOp op,
                               Operands<tensor::EmptyOp> operands) {
  requireValid(b, op, operands.getOperands());
  Values extents =
      getValueOrCreateConstantIndexOp(b, b.getLoc(), op.getMixedSizes());
  b.requireCountable(extents);
  return {Strings::splat(b, {extents, llvm::to_vector(getShape(op))}, "")
              .getParts()};
}

static Replacements lowerReshape(OpLowering &b, tensor::ReshapeOp op,
                                 Operands<tensor::ReshapeOp> operands) {
  Strings source = Strings::fromParts(operands.getSource());
  requireValid(b, op, operands.getOperands());
  TensorBuilder::Domain domain{{}, llvm::to_vector(getShape(op))};
  for (auto [dim, declared] : llvm::enumerate(domain.shape))
    domain.extents.push_back(
        ShapedType::isStatic(declared)
            ? b.index(declared)
            : b.index(b.read(operands.getShape().front(), b.index(dim))));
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

static Replacements
lowerCollapseShape(OpLowering &b, tensor::CollapseShapeOp op,
                   Operands<tensor::CollapseShapeOp> operands) {
  b.requireCountable(
      b.getExtents(Strings::fromParts(operands.getSrc()).begins));
  return applyToSpans(b, op, operands.getOperands());
}

/// Only an op that passed `isTileInsertion` gets here.
static Replacements lowerInsertSlice(OpLowering &b, tensor::InsertSliceOp op,
                                     Operands<tensor::InsertSliceOp> operands) {
  Strings tile = Strings::fromParts(operands.getSource());
  Strings all = Strings::fromParts(operands.getDest());
  requireValid(b, op, operands.getOperands());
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
  lowerings.add(lowerCollapseShape);
  lowerings.add(lowerDim);
  lowerings.add(lowerEmpty);
  lowerings.add(lowerInsertSlice);
  lowerings.add(lowerOnSpans<tensor::CastOp>);
  lowerings.add(lowerOnSpans<tensor::ExpandShapeOp>);
  lowerings.add(lowerOnSpans<tensor::ExtractSliceOp>);
  lowerings.add(lowerReshape);
  lowerings.add(lowerSelect);
}
