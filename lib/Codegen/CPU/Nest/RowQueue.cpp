//===- RowQueue.cpp - Per-row values that wait for their rows -------------===//

#include "Codegen/CPU/Nest/RowQueue.h"

#include "Codegen/CPU/Nest/Tasks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Bounds the stack, and the time that saving takes.
static constexpr size_t kMaxValues = 16;

std::optional<RowQueue> RowQueue::create(ScalarBuilder &b,
                                         const KernelInfo &kernel) {
  Block *block = kernel.getOp().getBody();
  if (!kernel.getRowLoop() || !estimateWork(*block).hasIndirectRead)
    return std::nullopt;
  auto isForElements = [&](Operation *user) {
    user = block->findAncestorOpInBlock(*user);
    return user == block->getTerminator() ||
           kernel.getLevel(user) == Level::PerElement;
  };
  RowQueue queue;
  bool isSlow = false;
  for (Operation *op : kernel.getOps(Level::PerRow)) {
    op->walk([&](LoopLikeOpInterface) { isSlow = true; });
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), isForElements))
        queue.originals.push_back(result);
  }
  auto isWord = [](Type type) {
    return type.isIndex() ||
           (type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64);
  };
  if (!isSlow || !kernel.canVectorize() ||
      queue.originals.size() > kMaxValues ||
      !llvm::all_of(ValueRange(queue.originals).getTypes(), isWord))
    return std::nullopt;

  for (Value original : queue.originals)
    queue.buffers.push_back(
        allocateOnStack(b, MemRefType::get(kCapacity, original.getType())));
  return queue;
}

void RowQueue::save(ScalarBuilder &b, const BodyEmitter &body,
                    Value slot) const {
  for (auto [original, buffer] : llvm::zip_equal(originals, buffers))
    memref::StoreOp::create(b, body.lookup(original), buffer, slot);
}

void RowQueue::restore(ScalarBuilder &b, BodyEmitter &body, Value slot) const {
  for (auto [original, buffer] : llvm::zip_equal(originals, buffers))
    body.setCopies(original,
                   memref::LoadOp::create(b, buffer, slot).getResult());
}
