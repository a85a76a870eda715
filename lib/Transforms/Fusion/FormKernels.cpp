//===- FormKernels.cpp - One form for all computation on tensors ----------===//

#include "Support/Kernels.h"
#include "Support/TensorBuilder.h"
#include "Transforms/Fusion/ShareValues.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "tweeze/Transforms/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_FORMKERNELSPASS
#include "tweeze/Transforms/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

//===----------------------------------------------------------------------===//
// Ops that become kernels
//===----------------------------------------------------------------------===//

/// Applies an elementwise op to one element of each of its tensors.
static Values mapElementwise(TensorBuilder &b, Operation *op) {
  auto elementTypes = llvm::map_to_vector(op->getResultTypes(), [](Type type) {
    return cast<ShapedType>(type).getElementType();
  });
  Value shaped = *llvm::find_if(op->getOperands(), [](Value operand) {
    return isa<TensorType>(operand.getType());
  });
  TensorBuilder::Domain domain{
      b.getExtents(shaped),
      llvm::to_vector(cast<ShapedType>(op->getResultTypes()[0]).getShape())};
  return b.map(domain, elementTypes, [&](ArrayRef<Value> at) -> Values {
    Values scalars = llvm::map_to_vector(op->getOperands(), [&](Value x) {
      return isa<TensorType>(x.getType()) ? b.read(x, at) : x;
    });
    if (isa<tensor::BitcastOp>(op))
      return {arith::BitcastOp::create(b, elementTypes[0], scalars[0])};
    return b
        .OpBuilder::create(op->getLoc(), op->getName().getIdentifier(), scalars,
                           elementTypes, op->getAttrs())
        ->getResults();
  });
}

static bool isElementwise(Operation *op) {
  // Choosing between whole tensors needs no copy.
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return isa<RankedTensorType>(select.getCondition().getType());
  return (OpTrait::hasElementwiseMappableTraits(op) ||
          isa<tensor::BitcastOp>(op)) &&
         op->getNumResults() != 0 &&
         llvm::all_of(op->getResultTypes(), llvm::IsaPred<RankedTensorType>);
}

/// Returns what replaces `op`, or nothing if it stays.
static Values rewriteAsKernel(TensorBuilder &b, Operation *op) {
  if (isElementwise(op))
    return mapElementwise(b, op);
  auto type = op->getNumResults() == 1
                  ? dyn_cast<RankedTensorType>(op->getResultTypes()[0])
                  : nullptr;
  if (!type)
    return {};

  auto getDomain = [&](ValueRange dynamicExtents) {
    return TensorBuilder::Domain{
        getValueOrCreateConstantIndexOp(
            b, op->getLoc(),
            getMixedValues(type.getShape(), dynamicExtents, b)),
        llvm::to_vector(type.getShape())};
  };
  if (auto splat = dyn_cast<tensor::SplatOp>(op))
    return {b.fill(getDomain(splat.getDynamicSizes()), splat.getInput())};
  if (auto generate = dyn_cast<tensor::GenerateOp>(op))
    return b.map(getDomain(generate.getDynamicExtents()), type.getElementType(),
                 [&](ArrayRef<Value> at) {
                   Block &body = generate.getBody().front();
                   IRMapping mapping;
                   mapping.map(body.getArguments(), at);
                   for (Operation &nested : body.without_terminator())
                     b.clone(nested, mapping);
                   return Values{mapping.lookupOrDefault(
                       body.getTerminator()->getOperand(0))};
                 });
  // This keeps the shape out of memory, and lets reads see through it.
  if (auto reshape = dyn_cast<tensor::ReshapeOp>(op);
      reshape && isa<RankedTensorType>(reshape.getSource().getType())) {
    Values extents;
    for (int64_t dim : llvm::seq(type.getRank()))
      extents.push_back(b.index(b.read(reshape.getShape(), b.index(dim))));
    return {b.reshape(reshape.getSource(),
                      {extents, llvm::to_vector(type.getShape())})};
  }
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return softmax.decomposeOperation(b).value_or(Values());
  return {};
}

/// Makes `op` a kernel that depends on no tensor but through its reads.
static void detachOperands(linalg::GenericOp op) {
  TensorBuilder b(op);
  TensorBuilder::Domain domain = TensorBuilder::getDomain(
      getValueOrCreateConstantIndexOp(b, op.getLoc(), getLoopExtents(b, op)));
  moveReadsIntoBody(op);

  SmallVector<AffineMap> maps;
  for (OpOperand &output : op.getDpsInitsMutable()) {
    AffineMap map = maps.emplace_back(op.getMatchingIndexingMap(&output));
    // An empty reduction would leave the output as it was.
    if (op.payloadUsesValueFromOperand(&output) || !map.isPermutation())
      continue;
    auto type = cast<RankedTensorType>(output.get().getType());
    output.set(b.empty({applyPermutationMap<Value>(map, domain.extents),
                        llvm::to_vector(type.getShape())},
                       type.getElementType()));
  }

  op.getBody()->eraseArguments(0, op.getNumDpsInputs());
  op.getInputsMutable().clear();
  if (llvm::none_of(maps, [](AffineMap map) { return map.isPermutation(); })) {
    op.getInputsMutable().append(b.empty(domain, b.getI8Type()));
    op.getBody()->insertArgument(0U, b.getI8Type(), op.getLoc());
    maps.insert(maps.begin(), b.getMultiDimIdentityMap(domain.shape.size()));
  }
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
}

//===----------------------------------------------------------------------===//
// Reads that see through views
//===----------------------------------------------------------------------===//

static Values traceSlice(TensorBuilder &b, tensor::ExtractSliceOp slice,
                         ValueRange at) {
  auto toValue = [&](OpFoldResult x) {
    return getValueOrCreateConstantIndexOp(b, slice.getLoc(), x);
  };
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  auto next = at.begin();
  Values source;
  for (auto [dim, offset, stride] :
       llvm::enumerate(slice.getMixedOffsets(), slice.getMixedStrides())) {
    Value step = dropped[dim] ? b.index(0) : b.mul(*next++, toValue(stride));
    source.push_back(b.add(step, toValue(offset)));
  }
  return source;
}

static Values traceExpansion(TensorBuilder &b, tensor::ExpandShapeOp expand,
                             ValueRange at) {
  Values extents = getValueOrCreateConstantIndexOp(
      b, expand.getLoc(), expand.getMixedOutputShape());
  Values coordinates(at);
  for (auto [coordinate, extent] : llvm::zip_equal(coordinates, extents))
    if (isOneInteger(extent))
      coordinate = b.index(0);
  Values source;
  for (const ReassociationIndices &group : expand.getReassociationIndices())
    source.push_back(
        b.linearize(ArrayRef(coordinates).slice(group.front(), group.size()),
                    ArrayRef(extents).slice(group.front(), group.size())));
  return source;
}

/// Only a collapse of unit extents is traced, since any other takes a division
/// for each element.
static std::optional<Values> traceCollapse(TensorBuilder &b,
                                           tensor::CollapseShapeOp collapse,
                                           ValueRange at) {
  ArrayRef<int64_t> shape = collapse.getSrcType().getShape();
  auto groups = collapse.getReassociationIndices();
  auto isWide = [&](int64_t dim) { return shape[dim] != 1; };
  if (llvm::any_of(groups, [&](ArrayRef<int64_t> group) {
        return llvm::count_if(group, isWide) > 1;
      }))
    return std::nullopt;
  Values source(shape.size(), b.index(0));
  for (auto [group, coordinate] : llvm::zip_equal(groups, at))
    for (int64_t dim : llvm::make_filter_range(group, isWide))
      source[dim] = coordinate;
  return source;
}

static LogicalResult readThroughView(tensor::ExtractOp read,
                                     PatternRewriter &rewriter) {
  Operation *view = read.getTensor().getDefiningOp();
  TensorBuilder b(read.getLoc(), rewriter);
  std::optional<Values> source;
  if (auto slice = dyn_cast_if_present<tensor::ExtractSliceOp>(view))
    source = traceSlice(b, slice, read.getIndices());
  else if (auto expand = dyn_cast_if_present<tensor::ExpandShapeOp>(view))
    source = traceExpansion(b, expand, read.getIndices());
  else if (auto collapse = dyn_cast_if_present<tensor::CollapseShapeOp>(view))
    source = traceCollapse(b, collapse, read.getIndices());
  if (!source)
    return rewriter.notifyMatchFailure(read, "not a read of a cheap view");
  rewriter.replaceOp(read, b.read(view->getOperand(0), *source));
  return success();
}

/// Upstream has this only among patterns that also trim an `scf.if`'s results.
static LogicalResult inlineDecidedBranch(scf::IfOp op,
                                         PatternRewriter &rewriter) {
  std::optional<int64_t> condition = getConstantIntValue(op.getCondition());
  if (!condition || op.getNumResults() == 0)
    return rewriter.notifyMatchFailure(op, "not a decided choice of values");
  Block *taken = *condition ? op.thenBlock() : op.elseBlock();
  Operation *yield = taken->getTerminator();
  rewriter.inlineBlockBefore(taken, op);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
  return success();
}

namespace {
struct FormKernelsPass : tweeze::impl::FormKernelsPassBase<FormKernelsPass> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    set.add(inlineDecidedBranch);
    set.add(readThroughView);
    memref::populateResolveRankedShapedTypeResultDimsPatterns(set);
    tensor::CastOp::getCanonicalizationPatterns(set, context);
    tensor::DimOp::getCanonicalizationPatterns(set, context);
    tensor::EmptyOp::getCanonicalizationPatterns(set, context);
    tensor::ExtractOp::getCanonicalizationPatterns(set, context);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](Operation *op) {
      TensorBuilder b(op);
      if (Values results = rewriteAsKernel(b, op); !results.empty())
        rewriter.replaceOp(op, results);
    });
    getOperation().walk([&](linalg::LinalgOp op) {
      if (!op.hasPureTensorSemantics())
        return;
      rewriter.setInsertionPoint(op);
      auto generic = dyn_cast<linalg::GenericOp>(op.getOperation());
      if (!generic)
        generic = linalg::generalizeNamedOp(rewriter, op).value_or(nullptr);
      if (generic && canBeKernel(generic))
        detachOperands(generic);
    });
    // Each enables the other: an extent is resolved, shared, compared with
    // itself, and then a shape check is gone.
    do
      (void)applyPatternsGreedily(getOperation(), patterns);
    while (shareValues(getOperation()));
  }

  FrozenRewritePatternSet patterns;
};
} // namespace
