//===- Prefetcher.cpp - Fetching reads ahead of time ----------------------===//

#include "Codegen/CPU/Prefetch/Prefetcher.h"

#include "Codegen/CPU/Cpu.h"
#include "Codegen/CPU/Nest/Tasks.h"
#include "Codegen/CPU/Prefetch/Lookahead.h"
#include "Support/Speculation.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Enough lines on their way to cover the latency of memory. With a small
/// cache, as on Zen 3, half as many are faster.
static constexpr int64_t kLinesInFlight = 256;
static constexpr int64_t kSmallCacheSize = 512 << 10;
/// In rows. The stream of indices is fetched twice as far ahead.
static constexpr int64_t kMaxDistance = 128;
/// The processor overlaps the reads of so few single elements just as well.
static constexpr int64_t kMinElements = 2048;
/// Past this much of a row, the hardware's own prefetcher has taken over.
static constexpr int64_t kMaxBytesPerRow = 512;
/// An address that is more computed than read, as in resampling an image, costs
/// more to compute twice than its misses do.
static constexpr int64_t kMaxOpsPerRead = 8;
/// In iterations. A stream has to be fetched before the tables' addresses are
/// computed from it.
static constexpr int64_t kStreamDistance = 256;

/// Returns whether the address of `load` depends on an output's old value.
static bool followsOutput(memref::LoadOp load, const KernelInfo &kernel) {
  ValueRange outputs = kernel.getOp().getRegionOutputArgs();
  return usesAny(load, outputs) ||
         llvm::any_of(getSlice(load.getIndices(), kernel.getOp()),
                      [&](Operation *op) { return usesAny(op, outputs); });
}

/// Returns whether `values` come from data that is read once for each row, and
/// can be computed safely for any iteration.
static bool canComputeAhead(ValueRange values, const KernelInfo &kernel) {
  linalg::GenericOp scope = kernel.getOp();
  SetVector<Operation *> slice = getSlice(values, scope);
  return llvm::all_of(slice,
                      [&](Operation *op) {
                        return isRepeatable(op, scope,
                                            scope.getRegionOutputArgs());
                      }) &&
         llvm::any_of(slice, [&](Operation *op) {
           return mayRead(op) && kernel.getLevel(op) == Level::PerRow;
         });
}

/// Returns whether `values` are more read than computed.
static bool areCheap(ValueRange values, const KernelInfo &kernel) {
  SetVector<Operation *> repeated = getSlice(values, kernel.getOp());
  repeated.remove_if([&](Operation *op) {
    return kernel.getLevel(op) == Level::Invariant ||
           isa<arith::IndexCastOp, linalg::IndexOp>(op);
  });
  return static_cast<int64_t>(repeated.size()) <=
         kMaxOpsPerRead * llvm::count_if(repeated, mayRead);
}

/// Returns whether the address of `load` comes from data, is the same for a
/// whole row, and can be computed safely for any iteration.
static bool canPrefetch(memref::LoadOp load, const KernelInfo &kernel) {
  Operation *scope = kernel.getOp();
  for (Operation *op = load->getParentOp(); op != scope; op = op->getParentOp())
    if (!isa<scf::IfOp>(op))
      return false;
  if (!isIndirect(load, scope) || followsOutput(load, kernel) ||
      llvm::any_of(load.getIndices(), [&](Value x) {
        return kernel.getLevel(x) == Level::PerElement && !kernel.isLinear(x);
      }))
    return false;
  return canComputeAhead(load.getIndices(), kernel);
}

/// Returns what `offset` is probably near, or null. A wrong guess costs only a
/// useless prefetch.
static Value getOrigin(Value offset) {
  if (auto argument = dyn_cast<BlockArgument>(offset)) {
    Block *block = argument.getOwner();
    auto loop = dyn_cast<scf::WhileOp>(block->getParentOp());
    if (loop && block == loop.getBeforeBody())
      return loop.getInits()[argument.getArgNumber()];
    return nullptr;
  }
  Operation *op = offset.getDefiningOp();
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return select.getTrueValue();
  return isa<arith::IndexCastOp, arith::AddIOp, arith::SubIOp, arith::MaxSIOp>(
             op)
             ? op->getOperand(0)
             : nullptr;
}

/// Returns the earliest origin of `offset` that can be computed ahead, or null.
static Value findStart(Value offset, const KernelInfo &kernel) {
  Value start;
  for (; offset; offset = getOrigin(offset))
    if (offset.getParentBlock() == kernel.getOp().getBody() &&
        kernel.getLevel(offset) == Level::PerRow &&
        canComputeAhead(offset, kernel) && areCheap(offset, kernel))
      start = offset;
  return start;
}

/// Returns whether `buffer` may be too large for the cache.
bool Prefetcher::addTable(Value buffer) {
  Value isLarge = b.lt(cacheSize, getBufferSize(b, buffer));
  hasLargeTable = b.bitOr(hasLargeTable, isLarge);
  return !matchPattern(isLarge, m_Zero());
}

void Prefetcher::findLoads() {
  Values indices;
  kernel.getOp().walk([&](memref::LoadOp load) {
    if (!canPrefetch(load, kernel) || !addTable(load.getMemRef()))
      return;
    loads.push_back(load);
    llvm::append_range(indices, load.getIndices());
  });
  if (areCheap(indices, kernel))
    return;
  loads.clear();
  hasLargeTable = b.boolean(false);
}

/// A loop over a string goes on from its first line, so that one is fetched.
void Prefetcher::findScans() {
  kernel.getOp().walk([&](vector::TransferReadOp read) {
    Value buffer = read.getBase();
    auto type = dyn_cast<MemRefType>(buffer.getType());
    if (!type || type.getRank() != 1 || !type.getElementType().isInteger(8) ||
        !buffer.getParentRegion()->isProperAncestor(
            &kernel.getOp().getRegion()) ||
        !read->getParentOfType<scf::WhileOp>())
      return;
    Value start = findStart(read.getIndices().front(), kernel);
    if (start && addTable(buffer))
      scans.insert({buffer, start});
  });
}

Prefetcher::Prefetcher(ScalarBuilder &b, const KernelInfo &kernel,
                       int64_t cacheSize, Value rowSize, Value numRows)
    : b(b), kernel(kernel), cacheSize(cacheSize),
      hasLargeTable(b.boolean(false)) {
  findLoads();
  findScans();

  int64_t elementSize = kernel.getWidestElementSize();
  span = rowSize ? b.clamp(rowSize, 1,
                           std::max<int64_t>(kMaxBytesPerRow / elementSize, 1))
                 : b.index(1);
  if (!isNeeded())
    return;
  Value lines = b.mul(b.ceilDiv(b.mul(span, elementSize), kCacheLineSize),
                      static_cast<int64_t>(loads.size() + scans.size()));
  int64_t wanted = kLinesInFlight / (cacheSize <= kSmallCacheSize ? 2 : 1);
  distance = b.min(b.ceilDiv(b.index(wanted), lines), kMaxDistance);
  // With fewer rows than the distance, all that is ahead has been read already.
  Value minRows = rowSize ? distance : b.index(kMinElements);
  hasLargeTable = b.bitAnd(hasLargeTable, b.lt(minRows, numRows));
}

void Prefetcher::prefetchRow(memref::LoadOp load, Values indices) {
  if (!kernel.isLinear(load.getIndices().back()))
    return prefetch(b, load.getMemRef(), indices);
  Value first = indices.back();
  auto prefetchAt = [&](Value offset) {
    indices.back() = b.add(first, offset);
    prefetch(b, load.getMemRef(), indices);
  };
  int64_t step =
      std::max<int64_t>(kCacheLineSize / getElementSize(load.getMemRef()), 1);
  b.forRange(0, span, step, {}, [&](Value offset, ValueRange) {
    prefetchAt(offset);
    return Values();
  });
  // A row need not start a line, so its end may be in one more.
  prefetchAt(b.sub(span, 1));
}

void Prefetcher::emitForTables(ArrayRef<Value> coordinates) {
  IRMapping mapping;
  for (memref::LoadOp load : loads)
    prefetchRow(load, repeat(b, load.getIndices(), kernel.getOp(), mapping,
                             coordinates));
  for (auto [buffer, start] : scans)
    prefetch(
        b, buffer,
        b.index(repeat(b, start, kernel.getOp(), mapping, coordinates)[0]));
}

void Prefetcher::emitForRow(const BodyEmitter &body,
                            ArrayRef<Value> coordinates) {
  Operation *scope = kernel.getOp();
  auto isEmitted = [&](Operation *op) {
    return op->getParentOp() == scope &&
           kernel.getLevel(op) != Level::PerElement;
  };
  scope->walk([&](memref::LoadOp load) {
    if (kernel.getLevel(load.getResult()) != Level::PerElement ||
        !isIndirect(load, scope) || followsOutput(load, kernel) ||
        llvm::is_contained(loads, load))
      return;
    IRMapping mapping;
    for (Operation *op : getSlice(load.getIndices(), scope)) {
      if (!isEmitted(op) && (!isHarmless(op) || op->getNumRegions() != 0))
        return;
      if (!isEmitted(op))
        continue;
      mapping.map(op, op);
      for (Value result : op->getResults())
        mapping.map(result, body.lookup(result));
    }
    prefetchRow(load,
                repeat(b, load.getIndices(), scope, mapping, coordinates));
  });
}

/// Returns whether `load` steps through its buffer with `loop`.
static bool isStream(memref::LoadOp load, const KernelInfo &kernel,
                     unsigned loop) {
  SetVector<Operation *> slice = getSlice(load.getIndices(), kernel.getOp());
  return kernel.getLevel(load.getResult()) == Level::PerRow &&
         !followsOutput(load, kernel) &&
         llvm::all_of(slice, llvm::IsaPred<arith::AddIOp, arith::ConstantOp,
                                           linalg::IndexOp>) &&
         llvm::any_of(slice, [&](Operation *op) {
           auto index = dyn_cast<linalg::IndexOp>(op);
           return index && index.getDim() == loop;
         });
}

void Prefetcher::emitForStreams(ArrayRef<Value> coordinates, unsigned loop) {
  Block &body = *kernel.getOp().getBody();
  if (!estimateWork(body).hasIndirectRead)
    return;
  Values ahead(coordinates);
  ahead[loop] = b.add(ahead[loop], kStreamDistance);
  IRMapping mapping;
  DenseSet<Value> seen;
  for (auto load : body.getOps<memref::LoadOp>()) {
    // The coordinates of an index lie together, unless the indices are strided.
    if (isStream(load, kernel, loop) &&
        (seen.insert(load.getMemRef()).second ||
         !load.getMemRefType().getLayout().isIdentity()))
      prefetch(b, load.getMemRef(),
               repeat(b, load.getIndices(), kernel.getOp(), mapping, ahead));
  }
}
