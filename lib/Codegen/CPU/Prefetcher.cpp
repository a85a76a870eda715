//===- Prefetcher.cpp - Fetching indirect reads ahead of time -------------===//

#include "Codegen/CPU/Prefetcher.h"

#include "Codegen/CPU/LoopNest.h"
#include "Codegen/CPU/Tasks.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Enough lines on their way to cover the latency of memory.
static constexpr int64_t kLinesInFlight = 128;
/// Past this much of a row, the hardware's own prefetcher has taken over.
static constexpr int64_t kMaxBytesPerRow = 512;
/// An address that is more computed than read, as in resampling an image, costs
/// more to compute twice than its misses do.
static constexpr int64_t kMaxOpsPerRead = 8;

static bool mayRead(Operation *op) {
  return isRead(op) || op->getNumRegions() != 0;
}

/// Returns whether the address of `load` comes from data, is the same for a
/// whole row, and can be computed cheaply and safely for any iteration.
static bool canPrefetch(memref::LoadOp load, const KernelInfo &kernel) {
  Operation *scope = kernel.getOp();
  for (Operation *op = load->getParentOp(); op != scope; op = op->getParentOp())
    if (!isa<scf::IfOp>(op))
      return false;
  if (!isIndirect(load, scope) || llvm::any_of(load.getIndices(), [&](Value x) {
        return kernel.getLevel(x) == Level::PerElement && !kernel.isLinear(x);
      }))
    return false;

  auto isRepeatable = [&](Operation *op) {
    if (op->getParentOp() != scope && !isPure(op))
      return false;
    return !op->walk([&](Operation *nested) {
                bool readsOutput =
                    llvm::any_of(nested->getOperands(), [&](Value x) {
                      return llvm::is_contained(
                          kernel.getOp().getRegionOutputArgs(), x);
                    });
                return readsOutput || isa<LoopLikeOpInterface>(nested)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              }).wasInterrupted();
  };
  SetVector<Operation *> slice = getSlice(load.getIndices(), scope);
  return llvm::all_of(slice, isRepeatable) &&
         llvm::any_of(slice, [&](Operation *op) {
           return mayRead(op) && kernel.getLevel(op) == Level::PerRow;
         });
}

Prefetcher::Prefetcher(ScalarBuilder &b, const KernelInfo &kernel,
                       int64_t cacheSize, Value rowSize)
    : b(b), kernel(kernel), hasLargeTable(b.boolean(false)) {
  SetVector<Operation *> repeated;
  kernel.getOp().walk([&](memref::LoadOp load) {
    if (!canPrefetch(load, kernel))
      return;
    Value isLarge = b.lt(cacheSize, getBufferSize(b, load.getMemRef()));
    if (matchPattern(isLarge, m_Zero()))
      return;
    loads.push_back(load);
    repeated.insert_range(getSlice(load.getIndices(), kernel.getOp()));
    hasLargeTable = b.bitOr(hasLargeTable, isLarge);
  });
  repeated.remove_if([&](Operation *op) {
    return kernel.getLevel(op) == Level::Invariant ||
           isa<arith::IndexCastOp, linalg::IndexOp>(op);
  });
  if (static_cast<int64_t>(repeated.size()) >
      kMaxOpsPerRead * llvm::count_if(repeated, mayRead)) {
    loads.clear();
    hasLargeTable = b.boolean(false);
  }
  if (!isNeeded())
    return;

  int64_t elementSize = kernel.getWidestElementSize();
  span = rowSize ? b.clamp(rowSize, 1,
                           std::max<int64_t>(kMaxBytesPerRow / elementSize, 1))
                 : b.index(1);
  Value lines = b.mul(b.ceilDiv(b.mul(span, elementSize), kCacheLineSize),
                      static_cast<int64_t>(loads.size()));
  distance = b.ceilDiv(b.index(kLinesInFlight), lines);
}

void Prefetcher::emit(ArrayRef<Value> coordinates) {
  IRMapping mapping;
  for (memref::LoadOp load : loads) {
    for (Operation *op : getSlice(load.getIndices(), kernel.getOp())) {
      if (auto index = dyn_cast<linalg::IndexOp>(op))
        mapping.map(index.getResult(), coordinates[index.getDim()]);
      else if (!mapping.contains(op))
        b.clone(*op, mapping);
    }

    // A prefetch of a wild address does nothing, so it needs no check.
    Values indices = llvm::map_to_vector(
        load.getIndices(), [&](Value x) { return mapping.lookupOrDefault(x); });
    Value first = indices.back();
    auto prefetch = [&](Value offset) {
      indices.back() = b.add(first, offset);
      memref::PrefetchOp::create(b, load.getMemRef(), indices,
                                 /*isWrite=*/false, /*localityHint=*/3,
                                 /*isDataCache=*/true);
    };
    if (!kernel.isLinear(load.getIndices().back())) {
      prefetch(b.index(0));
      continue;
    }
    int64_t step =
        std::max<int64_t>(kCacheLineSize / getElementSize(load.getMemRef()), 1);
    b.forRange(0, span, step, {}, [&](Value offset, ValueRange) {
      prefetch(offset);
      return Values();
    });
    // A row need not start a line, so its end may be in one more.
    prefetch(b.sub(span, 1));
  }
}
