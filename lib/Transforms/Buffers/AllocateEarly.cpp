//===- AllocateEarly.cpp - Allocating before the work starts --------------===//
//
// A result that is too large should be refused at once, and not after a check
// has run over its whole shape.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "tweeze/Transforms/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_ALLOCATEEARLYPASS
#include "tweeze/Transforms/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

/// Returns whether `buffer` is one element, or is never written. Such a buffer
/// only gives a kernel its extents, and vanishes when that becomes loops.
static bool isNegligible(Value buffer) {
  auto isShapeOnly = [](OpOperand &use) {
    auto kernel = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
    return kernel ? kernel.isDpsInput(&use)
                  : isa<memref::DeallocOp>(use.getOwner());
  };
  auto alloc = buffer.getDefiningOp<memref::AllocOp>();
  return alloc && (alloc.getType().getRank() == 0 ||
                   llvm::all_of(buffer.getUses(), isShapeOnly));
}

/// Returns whether allocating in front of `op` may need more memory at once.
static bool mayFree(Operation *op) {
  return op
      ->walk([](Operation *nested) {
        auto dealloc = dyn_cast<memref::DeallocOp>(nested);
        bool frees = dealloc ? !isNegligible(dealloc.getMemref())
                             : isa<CallOpInterface>(nested);
        return frees ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Moves `alloc` up its block, with the ops that compute its extents.
static void hoist(memref::AllocOp alloc) {
  SmallVector<Operation *> moved = {alloc};
  DenseSet<Value> needed(llvm::from_range, alloc->getOperands());
  Operation *above = alloc->getPrevNode();
  // Allocations keep their order, so each need only look as far as the last.
  for (; above && !mayFree(above); above = above->getPrevNode()) {
    if (isa<memref::AllocOp>(above) && !isNegligible(above->getResult(0)))
      break;
    if (llvm::none_of(above->getResults(),
                      [&](Value result) { return needed.contains(result); }))
      continue;
    if (!isPure(above) || above->getNumRegions() != 0)
      break;
    moved.push_back(above);
    needed.insert_range(above->getOperands());
  }
  Block *block = alloc->getBlock();
  for (Operation *op : moved)
    op->moveBefore(block, above ? ++above->getIterator() : block->begin());
}

namespace {
struct AllocateEarlyPass
    : tweeze::impl::AllocateEarlyPassBase<AllocateEarlyPass> {
  void runOnOperation() override {
    getOperation().walk([](memref::AllocOp alloc) {
      if (!isNegligible(alloc))
        hoist(alloc);
    });
  }
};
} // namespace
