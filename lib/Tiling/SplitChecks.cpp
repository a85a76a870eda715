//===- SplitChecks.cpp - Splitting an op into its check and its value -----===//

#include "Support/TensorBuilder.h"
#include "Tiling/Marks.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "tweeze/Dialect/IR/Tweeze.h"
#include "tweeze/Tiling/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_SPLITCHECKSPASS
#include "tweeze/Tiling/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

/// Returns the indices of `op`, which clamps or wraps, as those of an op that
/// does neither.
static Value resolveIndices(GatherNdOp op) {
  TensorBuilder b(op);
  Value indices = op.getIndices();
  RankedTensorType type = op.getIndices().getType();
  bool isUnsigned = type.getElementType().isUnsignedInteger();
  bool wraps = op.getOutOfBounds() == OutOfBounds::Wrap;
  if (isUnsigned && wraps)
    return indices;
  if (isUnsigned)
    indices = tensor::BitcastOp::create(
        b, type.clone(b.getIntegerType(type.getElementTypeBitWidth())),
        indices);

  Values extents = b.getExtents(op.getParams());
  ArrayRef<Value> indexed = op.getLayout().getIndexed<Value>(extents);
  auto resolve = [&](ArrayRef<Value> at) -> Values {
    Value extent = b.i64(0);
    for (auto [i, candidate] : llvm::enumerate(indexed))
      extent =
          b.select(b.eq(at.back(), static_cast<int64_t>(i)), candidate, extent);
    Value raw = b.read(indices, at);
    Value x = isUnsigned ? b.convertUnsigned(raw, b.getI64Type()) : b.i64(raw);
    if (wraps)
      return {b.add(x, b.select(b.lt(x, 0), extent, 0))};
    return {b.minUnsigned(isUnsigned ? x : b.max(x, 0), b.sub(extent, 1))};
  };
  return b.map(b.getDomain(indices), b.getI64Type(), resolve).front();
}

static void dropFailure(GatherNdOp op) {
  OutOfBounds mode = op.getOutOfBounds();
  if (!op.canFailOnIndex(mode))
    return;
  if (mode == OutOfBounds::Clamp || mode == OutOfBounds::Wrap)
    op.getIndicesMutable().assign(resolveIndices(op));
  op.setOutOfBounds(OutOfBounds::Zero);
}

static void dropFailure(SubstrOp op) { op.setOutOfBounds(OutOfBounds::Clamp); }

template <typename OpT>
static void splitAll(Operation *root) {
  SmallVector<OpT> ops;
  root->walk([&](OpT op) {
    if (!op->hasAttr(kCheckAttrName) && !op->hasAttr(kCheckedAttrName))
      ops.push_back(op);
  });
  for (OpT op : ops) {
    OpBuilder builder(op);
    if (op.canFail()) {
      builder.clone(*op)->setAttr(kCheckAttrName, builder.getUnitAttr());
      dropFailure(op);
    }
    op->setAttr(kCheckedAttrName, builder.getUnitAttr());
  }
}

namespace {
struct SplitChecksPass : tweeze::impl::SplitChecksPassBase<SplitChecksPass> {
  void runOnOperation() override {
    splitAll<GatherNdOp>(getOperation());
    splitAll<SubstrOp>(getOperation());
  }
};
} // namespace
