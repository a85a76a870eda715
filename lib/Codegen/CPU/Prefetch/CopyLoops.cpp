//===- CopyLoops.cpp - Prefetching for loops of copies --------------------===//

#include "Codegen/CPU/Prefetch/CopyLoops.h"

#include "Codegen/CPU/Nest/Tasks.h"
#include "Codegen/CPU/Prefetch/Lookahead.h"
#include "Support/Kernels.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

/// In iterations.
static constexpr int64_t kCopyDistance = 128;

namespace {
/// A place in a buffer of rank 1.
struct Place {
  Value buffer;
  Value offset;
};

struct Copy {
  Place source;
  Place target;
};
} // namespace

static Place getPlace(Value buffer) {
  auto view = buffer.getDefiningOp<memref::SubViewOp>();
  if (!view || view.getSourceType().getRank() != 1 || view.getOffsets().empty())
    return {};
  return {view.getSource(), view.getOffsets().front()};
}

static Place getVectorPlace(VectorTransferOpInterface transfer) {
  if (!transfer || transfer.getIndices().size() != 1)
    return {};
  return {transfer.getBase(), transfer.getIndices().front()};
}

/// Returns the places of a copy, or null ones for any other op.
static Copy matchCopy(Operation *op) {
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return {getPlace(copy.getSource()), getPlace(copy.getTarget())};
  if (auto write = dyn_cast<vector::TransferWriteOp>(op))
    return {getVectorPlace(
                write.getVector().getDefiningOp<vector::TransferReadOp>()),
            getVectorPlace(write)};
  return {};
}

/// Returns whether the buffer stays the same throughout `loop`, and the offset
/// does not.
static bool isMoving(Place place, scf::ForOp loop) {
  return place.buffer && loop.isDefinedOutsideOfLoop(place.buffer) &&
         place.offset.getParentBlock() == loop.getBody();
}

/// Returns the first copy in `loop` whose source can be found ahead of time.
static std::optional<Copy> findCopy(scf::ForOp loop,
                                    function_ref<bool(Value)> isReadOnly) {
  auto canRunAhead = [&](Operation *op) {
    WalkResult effects = op->walk([&](Operation *nested) {
      auto load = dyn_cast<memref::LoadOp>(nested);
      bool isSafe = load ? isReadOnly(load.getMemRef())
                         : isa<scf::IfOp>(nested) || isMemoryEffectFree(nested);
      return isSafe ? WalkResult::advance() : WalkResult::interrupt();
    });
    return !effects.wasInterrupted() &&
           isRepeatable(op, loop, loop.getRegionIterArgs());
  };
  std::optional<Copy> found;
  loop.walk([&](Operation *op) {
    Copy copy = matchCopy(op);
    if (found || !isMoving(copy.source, loop))
      return;
    SetVector<Operation *> slice = getSlice(copy.source.offset, loop);
    if (llvm::any_of(slice, mayRead) && llvm::all_of(slice, canRunAhead))
      found = copy;
  });
  return found;
}

void tweeze::prefetchCopies(scf::ForOp loop, int64_t cacheSize,
                            function_ref<bool(Value)> isReadOnly) {
  std::optional<Copy> copy = findCopy(loop, isReadOnly);
  if (!copy || !isOneInteger(loop.getStep()) ||
      !loop.getInductionVar().getType().isIndex())
    return;

  ScalarBuilder b(loop);
  Value isLarge = b.lt(cacheSize, getBufferSize(b, copy->source.buffer));
  Value limit = b.select(isLarge, loop.getUpperBound(), loop.getLowerBound());
  b.setInsertionPointToStart(loop.getBody());
  Value ahead = b.add(loop.getInductionVar(), kCopyDistance);
  b.ifThen(b.lt(ahead, limit), [&] {
    IRMapping mapping;
    mapping.map(loop.getInductionVar(), ahead);
    prefetch(b, copy->source.buffer,
             repeat(b, copy->source.offset, loop, mapping));
  });

  // A target at a carried cursor is a stream.
  if (isMoving(copy->target, loop) && isa<BlockArgument>(copy->target.offset))
    prefetchStream(b, copy->target.buffer, copy->target.offset, 1);
}
