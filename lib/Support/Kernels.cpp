//===- Kernels.cpp - Questions about kernels ------------------------------===//

#include "Support/Kernels.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tweeze;

bool tweeze::canBeKernel(linalg::GenericOp op) {
  auto onlyComputes = [](Operation *nested) {
    if (llvm::any_of(nested->getResultTypes(),
                     llvm::IsaPred<TensorType, BaseMemRefType>))
      return false;
    if (isa<memref::LoadOp>(nested) || isMemoryEffectFree(nested))
      return true;
    auto effects = dyn_cast<MemoryEffectOpInterface>(nested);
    return nested->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
           (effects && hasSingleEffect<MemoryEffects::Read>(nested));
  };
  WalkResult body = op.getBody()->walk([&](Operation *nested) {
    return onlyComputes(nested) ? WalkResult::advance()
                                : WalkResult::interrupt();
  });
  return !body.wasInterrupted() && op.getNumDpsInits() != 0 &&
         llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
           return op.getMatchingIndexingMap(&output).isProjectedPermutation();
         });
}

bool tweeze::isKernel(linalg::GenericOp op) {
  return llvm::all_of(op.getRegionInputArgs(),
                      [](Value argument) { return argument.use_empty(); }) &&
         canBeKernel(op);
}

void tweeze::moveReadsIntoBody(linalg::GenericOp op) {
  ScalarBuilder b(op);
  b.setInsertionPointToStart(op.getBody());
  Values coordinates;
  for (OpOperand *input : op.getDpsInputOperands()) {
    BlockArgument argument = op.getMatchingBlockArgument(input);
    if (argument.use_empty())
      continue;
    Value source = input->get();
    if (op.isScalar(input)) {
      argument.replaceAllUsesWith(source);
      continue;
    }
    while (coordinates.size() < op.getNumLoops())
      coordinates.push_back(linalg::IndexOp::create(b, coordinates.size()));
    Values indices;
    for (AffineExpr expr : op.getMatchingIndexingMap(input).getResults())
      indices.push_back(
          affine::expandAffineExpr(b, op.getLoc(), expr, coordinates, {}));
    argument.replaceAllUsesWith(
        isa<TensorType>(source.getType())
            ? tensor::ExtractOp::create(b, source, indices).getResult()
            : memref::LoadOp::create(b, source, indices).getResult());
  }
}

SmallVector<OpFoldResult> tweeze::getLoopExtents(OpBuilder &builder,
                                                 linalg::GenericOp op) {
  auto linalgOp = cast<linalg::LinalgOp>(op.getOperation());
  SmallVector<OpFoldResult> extents;
  for (auto [loop, known] : llvm::enumerate(op.getStaticLoopRanges())) {
    if (ShapedType::isStatic(known)) {
      extents.push_back(builder.getIndexAttr(known));
      continue;
    }
    for (OpOperand &operand : op->getOpOperands()) {
      std::optional<unsigned> dim =
          linalgOp.getMatchingIndexingMap(&operand).getResultPosition(
              builder.getAffineDimExpr(loop));
      if (!dim)
        continue;
      auto empty = operand.get().getDefiningOp<tensor::EmptyOp>();
      extents.push_back(empty ? empty.getDynamicSize(*dim)
                              : linalg::createOrFoldDimOp(builder, op.getLoc(),
                                                          operand.get(), *dim));
      break;
    }
  }
  return extents;
}

Value tweeze::getCheckedValue(linalg::GenericOp op, unsigned output) {
  BlockArgument soFar = op.getRegionOutputArgs()[output];
  auto minimum = op.getBody()
                     ->getTerminator()
                     ->getOperand(output)
                     .getDefiningOp<arith::MinSIOp>();
  if (op.getRank(op.getDpsInitOperand(output)) != 0 ||
      !soFar.getType().isInteger(64) || !soFar.hasOneUse() || !minimum ||
      *soFar.user_begin() != minimum || !minimum->hasOneUse())
    return nullptr;
  return minimum.getLhs() == soFar ? minimum.getRhs() : minimum.getLhs();
}

bool tweeze::hasOnlyChecks(linalg::GenericOp op) {
  return llvm::all_of(llvm::seq<unsigned>(op.getNumDpsInits()),
                      [&](unsigned i) { return !!getCheckedValue(op, i); });
}

bool tweeze::isRead(Operation *op) {
  return isa<tensor::ExtractOp, memref::LoadOp>(op);
}

void tweeze::hoistScalarLoads(Block &body,
                              function_ref<bool(Value)> isInvariant) {
  SmallVector<memref::LoadOp> loads;
  body.walk([&](memref::LoadOp load) {
    if (load.getIndices().empty() && isInvariant(load.getMemRef()))
      loads.push_back(load);
  });
  for (memref::LoadOp load : loads)
    if (load != &body.front())
      load->moveBefore(&body.front());
}

SetVector<Operation *> tweeze::getSlice(ValueRange values, Operation *scope) {
  SetVector<Operation *> slice;
  Values pending(values);
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val().getDefiningOp();
    if (!op || !scope->isProperAncestor(op) || !slice.insert(op))
      continue;
    llvm::append_range(pending, op->getOperands());
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      pending.push_back(use->get());
    });
  }
  return slice;
}

SetVector<Operation *> tweeze::getSortedSlice(ValueRange values,
                                              Operation *scope) {
  return topologicalSort(getSlice(values, scope));
}

bool tweeze::isIndirect(Operation *read, Operation *scope) {
  return llvm::any_of(
      getSlice(read->getOperands().drop_front(), scope),
      [](Operation *op) { return isRead(op) || op->getNumRegions() != 0; });
}

Work tweeze::estimateWork(Block &block) {
  constexpr int64_t kSlowOpSize = 16;
  Work work;
  block.walk([&](Operation *op) {
    if (isa<linalg::IndexOp, arith::IndexCastOp>(op) ||
        op->hasTrait<OpTrait::ConstantLike>() ||
        op->hasTrait<OpTrait::IsTerminator>())
      return;
    bool isSlow = isa_and_present<math::MathDialect>(op->getDialect()) &&
                  !isa<math::AbsFOp, math::CeilOp, math::FloorOp>(op);
    work.size += isSlow ? kSlowOpSize : 1;
    work.hasLoop |= isa<LoopLikeOpInterface>(op);
    work.hasIndirectRead = work.hasIndirectRead ||
                           (isRead(op) && isIndirect(op, block.getParentOp()));
  });
  return work;
}

Values tweeze::inlineBody(OpBuilder &builder, linalg::GenericOp kernel,
                          ValueRange coordinates, ValueRange outputs) {
  IRMapping mapping;
  mapping.map(kernel.getRegionOutputArgs(), outputs);
  for (Operation &op : kernel.getBody()->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(op))
      mapping.map(index.getResult(), coordinates[index.getDim()]);
    else
      builder.clone(op, mapping);
  }
  return llvm::map_to_vector(
      kernel.getBody()->getTerminator()->getOperands(),
      [&](Value yielded) { return mapping.lookupOrDefault(yielded); });
}
