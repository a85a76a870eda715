//===- Stage.cpp - Per-row values that wait for their rows ----------------===//

#include "Codegen/CPU/Stage.h"

#include "Codegen/CPU/Tasks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Bounds the stack, and the time that saving takes.
static constexpr size_t kMaxValues = 16;

std::optional<Stage> Stage::create(ScalarBuilder &b, const KernelInfo &kernel) {
  Block *block = kernel.getOp().getBody();
  if (!kernel.getRowLoop() || !estimateWork(*block).hasIndirectRead)
    return std::nullopt;
  auto isForElements = [&](Operation *user) {
    user = block->findAncestorOpInBlock(*user);
    return user == block->getTerminator() ||
           kernel.getLevel(user) == Level::PerElement;
  };
  Stage stage;
  bool isSlow = false;
  for (Operation *op : kernel.getOps(Level::PerRow)) {
    op->walk([&](LoopLikeOpInterface) { isSlow = true; });
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), isForElements))
        stage.originals.push_back(result);
  }
  auto isWord = [](Type type) {
    return type.isIndex() ||
           (type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64);
  };
  if (!isSlow || !kernel.canVectorize() ||
      stage.originals.size() > kMaxValues ||
      !llvm::all_of(ValueRange(stage.originals).getTypes(), isWord))
    return std::nullopt;

  for (Value original : stage.originals)
    stage.buffers.push_back(
        allocateOnStack(b, MemRefType::get(kCapacity, original.getType())));
  return stage;
}

void Stage::save(ScalarBuilder &b, const BodyEmitter &body, Value slot) const {
  for (auto [original, buffer] : llvm::zip_equal(originals, buffers))
    memref::StoreOp::create(b, body.lookup(original), buffer, slot);
}

void Stage::restore(ScalarBuilder &b, BodyEmitter &body, Value slot) const {
  for (auto [original, buffer] : llvm::zip_equal(originals, buffers))
    body.setCopies(original,
                   memref::LoadOp::create(b, buffer, slot).getResult());
}
