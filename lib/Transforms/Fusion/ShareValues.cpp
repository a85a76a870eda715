//===- ShareValues.cpp - Computing each value once ------------------------===//
//
// Upstream's cse leaves regions out of an op's hash. Kernels of one shape
// differ in nothing else, so it would compare each one's body with every other.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Fusion/ShareValues.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "tweeze/Transforms/Passes.h"

#include <map>

namespace mlir::tweeze {
#define GEN_PASS_DEF_SHAREVALUESPASS
#include "tweeze/Transforms/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

/// Hashes `op` with all that it holds. Values from inside it differ between
/// equal ops, and so are left out.
static size_t computeHash(Operation *op) {
  DenseSet<Region *> inside;
  auto hashOperand = [&](Value value) {
    return inside.contains(value.getParentRegion()) ? llvm::hash_code(0)
                                                    : hash_value(value);
  };
  llvm::hash_code hash(0);
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    hash = llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                        nested, hashOperand,
                                        OperationEquivalence::ignoreHashValue,
                                        OperationEquivalence::IgnoreLocations));
    inside.insert_range(llvm::make_pointer_range(nested->getRegions()));
  });
  return hash;
}

/// The ops whose results are in scope, by their hashes.
using KnownOps = std::multimap<size_t, Operation *>;

static Operation *findEqual(Operation *op, size_t hash, const KnownOps &known) {
  for (auto [_, other] : llvm::make_range(known.equal_range(hash)))
    if (OperationEquivalence::isEquivalentTo(
            op, other, OperationEquivalence::IgnoreLocations))
      return other;
  return nullptr;
}

static bool shareInRegions(Operation *parent, KnownOps &known);

static bool shareInBlock(Block &block, KnownOps &known) {
  bool changed = false;
  SmallVector<KnownOps::iterator> own;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    changed |= shareInRegions(&op, known);
    if (!wouldOpBeTriviallyDead(&op))
      continue;
    if (!op.use_empty()) {
      if (!isMemoryEffectFree(&op))
        continue;
      size_t hash = computeHash(&op);
      Operation *equal = findEqual(&op, hash, known);
      if (!equal) {
        own.push_back(known.emplace(hash, &op));
        continue;
      }
      op.replaceAllUsesWith(equal);
    }
    op.erase();
    changed = true;
  }
  for (KnownOps::iterator entry : own)
    known.erase(entry);
  return changed;
}

static bool shareInRegions(Operation *parent, KnownOps &known) {
  KnownOps none;
  bool isIsolated = parent->mightHaveTrait<OpTrait::IsIsolatedFromAbove>();
  bool changed = false;
  for (Region &region : parent->getRegions())
    for (Block &block : region)
      changed |= shareInBlock(block, isIsolated ? none : known);
  return changed;
}

bool tweeze::shareValues(Operation *root) {
  KnownOps known;
  return shareInRegions(root, known);
}

namespace {
struct ShareValuesPass : tweeze::impl::ShareValuesPassBase<ShareValuesPass> {
  void runOnOperation() override { shareValues(getOperation()); }
};
} // namespace
