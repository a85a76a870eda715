//===- LoopNest.cpp - A kernel's loops on a CPU ---------------------------===//
//
// All loops but the row loop are flattened into one range of rows, so that the
// work splits evenly whatever the shape:
//
//   tiles of a long row, parallel loops..., reduction loops...
//
// A task walks its part of that range in *runs*: plain loops along the last of
// those dimensions, with the other coordinates fixed. It divides only to find
// its first row. The coordinates for prefetching walk the same way, further
// ahead.
//
//   while rows are left:
//     for each row of the run:
//       prefetch for a later row
//       the per-row part of the body
//       for each vector of the row: the per-element part of the body
//   publish the checks
//
//===----------------------------------------------------------------------===//

#include "Codegen/CPU/LoopNest.h"

#include "Codegen/BodyEmitter.h"
#include "Codegen/CPU/Prefetcher.h"
#include "Codegen/CPU/Tasks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::tweeze;

/// A longer row is split into tiles of this many elements, for threads to
/// share.
static constexpr int64_t kTileSize = 8192;

/// Costs, in the time that it takes to copy a byte.
static constexpr int64_t kOpCost = 2;
static constexpr int64_t kIndirectReadCost = 32;
static constexpr int64_t kLoopCost = 128;

/// A body of up to this size would feel one more branch.
static constexpr int64_t kTinyBodySize = 32;

/// The minimum of a check that has seen no offender.
static constexpr int64_t kNoOffender = std::numeric_limits<int64_t>::max();

namespace {
/// One of the copies of a run that are chosen between at run time.
struct Variant {
  bool isStreaming;
  /// Whether to prefetch.
  Value prefetches;
};

class LoopNestBuilder {
public:
  LoopNestBuilder(const KernelInfo &kernel, CacheSizes caches);
  void build(SymbolTable &symbols);

private:
  Value estimateRowCost();
  Value canStream();

  void buildRows(Value begin, Value end);
  Values step(ArrayRef<Value> position, Value count);
  Values getLoopCoordinates(ArrayRef<Value> position, Value offset);
  Values chooseVariant(function_ref<Values(Variant)> build);
  Values buildRun(BodyEmitter &body, ArrayRef<Value> position,
                  ArrayRef<Value> ahead, Value length, ValueRange minima,
                  Variant variant);
  Values updateRowChecks(BodyEmitter &body, ValueRange minima);
  Values buildRow(BodyEmitter &body, Value begin, Value end, ValueRange minima,
                  bool isStreaming);

  const KernelInfo &kernel;
  CacheSizes caches;
  Work work;
  ScalarBuilder b;
  Values loopExtents;
  /// Null without a row loop.
  Value rowSize;
  bool isTiled = false;
  /// The flattened dimensions: the tiles, if any, and then `flatLoops`. There
  /// is at least one.
  Values extents;
  SmallVector<unsigned> flatLoops;
  std::optional<Prefetcher> prefetcher;
  Value isStreaming;
};
} // namespace

LoopNestBuilder::LoopNestBuilder(const KernelInfo &kernel, CacheSizes caches)
    : kernel(kernel), caches(caches),
      work(estimateWork(*kernel.getOp().getBody())), b(kernel.getOp()) {
  loopExtents = getValueOrCreateConstantIndexOp(
      b, b.getLoc(), getLoopExtents(b, kernel.getOp()));
  if (std::optional<unsigned> rowLoop = kernel.getRowLoop()) {
    rowSize = loopExtents[*rowLoop];
    int64_t known = getConstantIntValue(rowSize).value_or(0);
    isTiled = known <= 0 || known > kTileSize;
    if (isTiled)
      extents.push_back(b.ceilDiv(rowSize, kTileSize));
  }
  llvm::append_range(flatLoops, kernel.getParallelLoops());
  llvm::append_range(flatLoops, kernel.getReductionLoops());
  for (unsigned loop : flatLoops)
    extents.push_back(loopExtents[loop]);
  if (extents.empty())
    extents.push_back(b.index(1));

  prefetcher.emplace(b, kernel, caches.core, rowSize);
  isStreaming = canStream();
}

Value LoopNestBuilder::estimateRowCost() {
  int64_t cost = work.size * kOpCost + (work.hasLoop ? kLoopCost : 0) +
                 (work.hasIndirectRead ? kIndirectReadCost : 0);
  if (!rowSize)
    return b.index(cost);
  int64_t elementCost =
      kernel.canVectorize() ? kernel.getWidestElementSize() : cost;
  return b.add(b.mul(b.min(rowSize, kTileSize), elementCost), cost);
}

/// A result that would push itself out of the cache anyway is better written
/// past it, which saves reading the old lines. That takes whole, aligned lines.
Value LoopNestBuilder::canStream() {
  linalg::GenericOp op = kernel.getOp();
  if (!kernel.canVectorize() || kernel.getDataOutputs().size() != 1 ||
      !kernel.getReductionLoops().empty())
    return b.boolean(false);
  unsigned index = kernel.getDataOutputs().front();
  Value output = op.getOutputs()[index];
  int64_t elementSize = getElementSize(output);
  if (!output.getDefiningOp<memref::AllocOp>() ||
      !op.getRegionOutputArgs()[index].use_empty() ||
      elementSize != kernel.getWidestElementSize())
    return b.boolean(false);

  Value isLarge = b.lt(caches.shared, getBufferSize(b, output));
  if (flatLoops.empty())
    return isLarge;
  Value misalignment =
      b.remUnsigned(b.mul(rowSize, elementSize), kCacheLineSize);
  return b.bitAnd(isLarge, b.eq(misalignment, 0));
}

void LoopNestBuilder::build(SymbolTable &symbols) {
  // One item is all the rows that write the same elements.
  size_t numReductions = kernel.getReductionLoops().size();
  Value rowsPerItem = b.product(ArrayRef(extents).take_back(numReductions));
  Value count = b.product(ArrayRef(extents).drop_back(numReductions));
  count = b.select(b.eq(rowsPerItem, 0), 0, count);
  buildTask(b, symbols, count, b.mul(estimateRowCost(), rowsPerItem),
            [&](Value begin, Value end) {
              buildRows(b.mul(begin, rowsPerItem), b.mul(end, rowsPerItem));
            });
}

/// Moves `position` on by `count` rows, at most to the end of its run. After
/// the last row comes the first again, so a position is always valid.
Values LoopNestBuilder::step(ArrayRef<Value> position, Value count) {
  Values next(position);
  for (size_t dim = next.size(); dim-- > 0;) {
    Value moved = b.add(next[dim], count);
    Value wraps = b.eq(moved, extents[dim]);
    next[dim] = b.select(wraps, 0, moved);
    count = b.convertUnsigned(wraps, b.getIndexType());
  }
  return next;
}

/// Returns each loop's coordinate at the start of the row that is `offset` rows
/// after `position`, in the same run.
Values LoopNestBuilder::getLoopCoordinates(ArrayRef<Value> position,
                                           Value offset) {
  Values moved(position);
  moved.back() = b.add(moved.back(), offset);
  Values coordinates(loopExtents.size(), b.index(0));
  for (auto [loop, coordinate] :
       llvm::zip_equal(flatLoops, ArrayRef(moved).take_back(flatLoops.size())))
    coordinates[loop] = coordinate;
  if (isTiled)
    coordinates[*kernel.getRowLoop()] = b.mul(moved.front(), kTileSize);
  return coordinates;
}

void LoopNestBuilder::buildRows(Value begin, Value end) {
  BodyEmitter body(b, kernel);
  body.emitInvariants();
  Value none = b.i64(kNoOffender);
  size_t rank = extents.size();
  size_t numChecks = kernel.getChecks().size();

  // The state is the rows left, the minima, the position and the one ahead.
  Values state = {b.sub(end, begin)};
  state.append(numChecks, none);
  state.append(b.delinearize(begin, extents));
  if (prefetcher->isNeeded())
    state.append(
        b.delinearize(b.remUnsigned(b.add(begin, prefetcher->getDistance()),
                                    b.product(extents)),
                      extents));

  auto buildStep = [&](ValueRange carried) {
    Values minima(carried.slice(1, numChecks));
    Values position(carried.slice(1 + numChecks, rank));
    Values ahead(carried.drop_front(1 + numChecks + rank));
    Value length = b.min(carried[0], b.sub(extents.back(), position.back()));
    if (!ahead.empty())
      length = b.min(length, b.sub(extents.back(), ahead.back()));

    Values next = {b.sub(carried[0], length)};
    next.append(chooseVariant([&](Variant variant) {
      return buildRun(body, position, ahead, length, minima, variant);
    }));
    next.append(step(position, length));
    next.append(step(ahead, length));
    return next;
  };
  if (rank == 1 && !prefetcher->isNeeded()) {
    state = buildStep(state);
  } else {
    auto hasRowsLeft = [&](ValueRange carried) {
      Values tested = {b.lt(0, carried[0])};
      llvm::append_range(tested, carried);
      return tested;
    };
    state = b.whileLoop(state, hasRowsLeft, buildStep);
  }

  for (auto [output, minimum] :
       llvm::zip_equal(kernel.getChecks(), ArrayRef(state).slice(1, numChecks)))
    b.ifThen(b.ne(minimum, none), [&, output = output, minimum = minimum] {
      memref::AtomicRMWOp::create(b, arith::AtomicRMWKind::mins, minimum,
                                  kernel.getOp().getOutputs()[output],
                                  ValueRange());
    });
}

Values LoopNestBuilder::chooseVariant(function_ref<Values(Variant)> build) {
  Value prefetches = prefetcher->getCondition();
  if (!rowSize && !work.hasLoop && work.size <= kTinyBodySize)
    return b.ifElse(
        prefetches, [&] { return build({false, b.boolean(true)}); },
        [&] { return build({false, b.boolean(false)}); });
  // LLVM would merge two stores that differ only in streaming, and drop that.
  return b.ifElse(
      isStreaming, [&] { return build({true, prefetches}); },
      [&] { return build({false, prefetches}); });
}

/// Where LLVM may vectorise the run, a check is a plain minimum. Elsewhere it
/// costs least behind a branch that is never taken, which the body has anyway.
Values LoopNestBuilder::updateRowChecks(BodyEmitter &body, ValueRange minima) {
  auto update = [&] { return body.updateChecks(minima, Level::PerRow); };
  if (!rowSize && !work.hasLoop && !work.hasIndirectRead)
    return update();

  Values passes;
  for (unsigned output : kernel.getChecks()) {
    Value checked = getCheckedValue(kernel.getOp(), output);
    if (kernel.getLevel(checked) == Level::PerElement)
      continue;
    auto select = checked.getDefiningOp<arith::SelectOp>();
    if (!select || getConstantIntValue(select.getTrueValue()) != kNoOffender)
      return update();
    passes.push_back(body.lookup(select.getCondition()));
  }
  if (passes.empty())
    return minima;
  Value allPass = LLVM::ExpectOp::create(b, b.all(passes), b.boolean(true));
  return b.ifElse(allPass, [&] { return Values(minima); }, update);
}

/// Returns the minima after the run.
Values LoopNestBuilder::buildRun(BodyEmitter &body, ArrayRef<Value> position,
                                 ArrayRef<Value> ahead, Value length,
                                 ValueRange minima, Variant variant) {
  auto moveTo = [&](Value offset) {
    Values coordinates = getLoopCoordinates(position, offset);
    for (auto [loop, coordinate] : llvm::enumerate(coordinates))
      body.setCoordinate(loop, coordinate);
    return coordinates;
  };

  // An output element that stays the same along the run is kept in a register.
  linalg::GenericOp op = kernel.getOp();
  SmallVector<unsigned> held;
  SmallVector<unsigned> moving;
  if (!rowSize)
    for (unsigned output : kernel.getDataOutputs()) {
      AffineMap map = op.getMatchingIndexingMap(op.getDpsInitOperand(output));
      bool isHeld =
          !flatLoops.empty() && !map.isFunctionOfDim(flatLoops.back());
      (isHeld ? held : moving).push_back(output);
    }
  moveTo(b.index(0));
  Values state(minima);
  for (unsigned output : held)
    state.push_back(body.load(output, 1));

  state =
      b.forRange(0, length, 1, state, [&](Value offset, ValueRange carried) {
        b.ifThen(variant.prefetches,
                 [&] { prefetcher->emit(getLoopCoordinates(ahead, offset)); });
        Values coordinates = moveTo(offset);
        for (auto [output, value] :
             llvm::zip_equal(held, carried.drop_front(minima.size())))
          body.setOldValue(output, value);
        for (unsigned output : moving)
          if (body.readsOldValue(output))
            body.setOldValue(output, body.load(output, 1));

        body.emitRow();
        Values next = updateRowChecks(body, carried.take_front(minima.size()));
        if (rowSize) {
          Value begin = coordinates[*kernel.getRowLoop()];
          Value end =
              isTiled ? b.min(b.add(begin, kTileSize), rowSize) : rowSize;
          return buildRow(body, begin, end, next, variant.isStreaming);
        }
        for (unsigned output : moving)
          body.store(output, body.getNewValue(output, 1));
        for (unsigned output : held)
          next.push_back(body.getNewValue(output, 1));
        return next;
      });

  moveTo(b.index(0));
  for (unsigned output : llvm::reverse(held))
    body.store(output, state.pop_back_val());
  return state;
}

/// Does the elements [begin, end) of a row, and returns the minima after them.
Values LoopNestBuilder::buildRow(BodyEmitter &body, Value begin, Value end,
                                 ValueRange minima, bool isStreaming) {
  Values state(minima);
  auto doVectors = [&](int64_t lanes, bool streams) {
    Value rest = b.remUnsigned(b.sub(end, begin), lanes);
    Value stop = b.sub(end, rest);
    if (isEqualConstantIntOrValue(begin, stop))
      return;
    state = b.forRange(begin, stop, lanes, state,
                       [&](Value column, ValueRange carried) {
                         body.setCoordinate(*kernel.getRowLoop(), column);
                         body.updateElements(lanes, streams);
                         return body.updateChecks(carried, Level::PerElement);
                       });
    begin = stop;
  };

  int64_t lanes =
      kernel.canVectorize()
          ? std::max<int64_t>(kCacheLineSize / kernel.getWidestElementSize(), 1)
          : 1;
  doVectors(lanes, isStreaming);
  if (isStreaming && !flatLoops.empty())
    return state;
  // The rest of a row is one vector if its size is known, or else ever smaller
  // ones. Masks would do, but most targets lack them for some element size.
  if (std::optional<int64_t> known = getConstantIntValue(rowSize)) {
    if (int64_t rest = *known % lanes; rest > 0)
      doVectors(rest, /*streams=*/false);
    return state;
  }
  while (lanes > 1) {
    lanes = std::max<int64_t>(lanes / 4, 1);
    doVectors(lanes, /*streams=*/false);
  }
  return state;
}

void tweeze::buildLoopNest(const KernelInfo &kernel, CacheSizes caches,
                           SymbolTable &symbols) {
  LoopNestBuilder(kernel, caches).build(symbols);
}
