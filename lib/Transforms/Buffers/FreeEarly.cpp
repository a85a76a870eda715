//===- FreeEarly.cpp - Freeing each buffer after its last use -------------===//
//
// Upstream's optimize-allocation-liveness takes even a scalar that a call
// returns for an alias of the call's buffers, and may then move a deallocation
// behind the terminator.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "tweeze/Transforms/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_FREEEARLYPASS
#include "tweeze/Transforms/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

static void moveAfterLastUse(memref::DeallocOp dealloc) {
  Block *block = dealloc->getBlock();
  Operation *last = dealloc.getMemref().getDefiningOp<memref::AllocOp>();
  if (!last || last->getBlock() != block)
    return;

  // Any buffer that a user gives may be a view of this one.
  SetVector<Value> aliases;
  aliases.insert(dealloc.getMemref());
  for (size_t i = 0; i < aliases.size(); ++i) {
    for (Operation *nested : aliases[i].getUsers()) {
      if (nested == dealloc)
        continue;
      Operation *user = block->findAncestorOpInBlock(*nested);
      if (!user || dealloc->isBeforeInBlock(user))
        return;
      if (last->isBeforeInBlock(user))
        last = user;
      for (Value result : user->getResults())
        if (isa<BaseMemRefType>(result.getType()))
          aliases.insert(result);
    }
  }
  dealloc->moveAfter(last);
}

namespace {
struct FreeEarlyPass : tweeze::impl::FreeEarlyPassBase<FreeEarlyPass> {
  void runOnOperation() override { getOperation().walk(moveAfterLastUse); }
};
} // namespace
