//===- NarrowRows.cpp - Several short rows in one vector ------------------===//

#include "Codegen/CPU/Vector/NarrowRows.h"

#include "Codegen/CPU/Cpu.h"
#include "Codegen/CPU/Nest/Tasks.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

/// A smaller body does little but copy, and gains nothing.
static constexpr int64_t kMinBodySize = 24;
static constexpr int64_t kMaxWidth = 8;

/// Returns whether `op` is among those that are emitted once, before all runs.
static bool isInvariant(Operation *op, const KernelInfo &kernel) {
  return op->getParentOp() == kernel.getOp() &&
         kernel.getLevel(op) == Level::Invariant;
}

NarrowRows::NarrowRows(ScalarBuilder &b, const KernelInfo &kernel,
                       const BodyEmitter &body, unsigned loop, int64_t width)
    : b(b), kernel(kernel), body(body), loop(loop), width(width),
      paddedWidth(static_cast<int64_t>(llvm::PowerOf2Ceil(width))),
      rowsPerVector(kCacheLineSize / paddedWidth /
                    std::max<int64_t>(kernel.getWidestElementSize(), 4)) {}

std::optional<NarrowRows> NarrowRows::create(ScalarBuilder &b,
                                             const KernelInfo &kernel,
                                             const BodyEmitter &body,
                                             unsigned loop) {
  linalg::GenericOp op = kernel.getOp();
  std::optional<unsigned> rowLoop = kernel.getRowLoop();
  if (!rowLoop || !kernel.canVectorize() || !kernel.onlyFillsNewBuffers() ||
      !kernel.getPassConditions())
    return std::nullopt;
  auto hasRowsTogether = [&](unsigned output) {
    OpOperand *operand = op.getDpsInitOperand(output);
    auto type = cast<MemRefType>(operand->get().getType());
    return type.getLayout().isIdentity() && !type.getMemorySpace() &&
           op.getMatchingIndexingMap(operand).getResultPosition(
               b.getAffineDimExpr(loop)) == type.getRank() - 2;
  };
  int64_t width = op.getStaticLoopRanges()[*rowLoop];
  Work work = estimateWork(*op.getBody());
  if (width < 2 || width > kMaxWidth || !work.hasIndirectRead ||
      work.size < kMinBodySize || work.size > Widener::kMaxBodySize ||
      !llvm::all_of(kernel.getDataOutputs(), hasRowsTogether))
    return std::nullopt;
  NarrowRows rows(b, kernel, body, loop, width);
  if (!rows.isSuitable())
    return std::nullopt;
  rows.allocateBuffers();
  return rows;
}

/// Returns whether `op` is of the second stage. The first takes a linear value
/// at the start of its row.
bool NarrowRows::isForElements(Operation *op) const {
  return kernel.getLevel(op) == Level::PerElement &&
         !llvm::any_of(op->getResults(),
                       [&](Value x) { return kernel.isLinear(x); });
}

bool NarrowRows::isSameInEachRow(memref::LoadOp load) const {
  return load->getParentOp() == kernel.getOp() &&
         load.getIndices().back().getDefiningOp<linalg::IndexOp>() &&
         llvm::all_of(load.getIndices().drop_back(), [&](Value x) {
           return kernel.getLevel(x) == Level::Invariant;
         });
}

bool NarrowRows::isSuitable() const {
  auto canBeSaved = [](Type type) {
    unsigned bits = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    return llvm::is_contained({1, 8, 16, 32, 64}, bits);
  };
  auto visit = [&](Operation *op) {
    auto load = dyn_cast<memref::LoadOp>(op);
    bool isFine = Widener::canWiden(op, kernel, loop) &&
                  llvm::all_of(op->getResultTypes(), canBeSaved) &&
                  (!load || isForElements(op) ||
                   !Widener::isScattered(load, kernel, loop));
    return isFine ? WalkResult::advance() : WalkResult::interrupt();
  };
  return rowsPerVector >= 2 &&
         llvm::all_of(*kernel.getOp().getBody(), [&](Operation &op) {
           return isInvariant(&op, kernel) || !op.walk(visit).wasInterrupted();
         });
}

void NarrowRows::allocateBuffers() {
  Block *block = kernel.getOp().getBody();
  auto allocate = [&](Value original, Type type) {
    // A vector of i1 is packed into bits.
    auto bufferType =
        MemRefType::get(kCapacity, type.isInteger(1) ? b.getI8Type() : type);
    if (!buffers.contains(original))
      buffers[original] = allocateOnStack(b, bufferType);
  };
  auto allocateIfPerRow = [&](Value x) {
    Operation *source = x.getDefiningOp();
    if (source && block->findAncestorOpInBlock(*source) &&
        !isInvariant(source, kernel) && !isForElements(source))
      allocate(x, x.getType());
  };
  block->walk([&](Operation *op) {
    if (!isForElements(isa<scf::YieldOp>(op) ? op->getParentOp() : op))
      return;
    auto load = dyn_cast<memref::LoadOp>(op);
    if (!load)
      llvm::for_each(op->getOperands(), allocateIfPerRow);
    else if (!isSameInEachRow(load))
      allocate(load, b.getI32Type());
  });
  for (unsigned output : kernel.getDataOutputs())
    allocateIfPerRow(block->getTerminator()->getOperand(output));
}

Value NarrowRows::build(ArrayRef<Value> first, Value length) {
  auto moveTo = [&](Value slot) {
    Values at(first);
    at[loop] = b.add(at[loop], slot);
    return at;
  };
  Block &block = *kernel.getOp().getBody();
  Value count = b.select(Widener::fitsNarrowLanes(b, kernel, body, loop),
                         b.bitAnd(length, -Widener::kLanes), 0);
  auto findSome = [&](Value slot, ValueRange soFar) {
    Values at = moveTo(slot);
    Widener widener(b, kernel, body, loop, at);
    Value fits =
        findRows(widener, block, widener.spread(b.boolean(true)), slot);
    Value allPass = vector::ReductionOp::create(
        b, vector::CombiningKind::AND, b.bitAnd(fits, widener.getPasses()));
    return Values{b.bitAnd(soFar[0], allPass)};
  };
  Values passed =
      b.forRange(0, count, Widener::kLanes, b.boolean(true), findSome);

  count = b.select(passed[0], count, 0);
  b.forRange(0, count, rowsPerVector, {}, [&](Value slot, ValueRange) {
    emitElements(block, slot);
    for (unsigned output : kernel.getDataOutputs())
      write(output, get(block.getTerminator()->getOperand(output), slot),
            moveTo(slot));
    return Values();
  });
  return count;
}

//===----------------------------------------------------------------------===//
// The first stage
//===----------------------------------------------------------------------===//

/// Returns the lanes whose padded rows lie within their tables.
Value NarrowRows::findRows(Widener &widener, Block &block, Value mask,
                           Value slot) {
  Value fits = widener.spread(b.boolean(true));
  for (Operation &op : block.without_terminator()) {
    if (isInvariant(&op, kernel) || kernel.isMinimum(&op))
      continue;
    auto load = dyn_cast<memref::LoadOp>(op);
    if (!isForElements(&op)) {
      widener.emit(op, mask);
      for (Value result : op.getResults())
        if (Value buffer = buffers.lookup(result))
          save(widener.get(result), buffer, slot);
    } else if (load && !isSameInEachRow(load)) {
      // Both arms of a branch run, and the one not taken reads the first row.
      Value offsets = widener.getOffsets(load);
      offsets = b.select(mask, offsets, widener.spread(b.zero(b.getI32Type())));
      save(offsets, buffers[load], slot);
      Value size = b.product(getBufferExtents(b, load.getMemRef()));
      Value end = b.max(b.sub(size, paddedWidth - 1), 0);
      end = widener.spread(b.convert(end, b.getI32Type()));
      fits = b.bitAnd(fits, b.ltUnsigned(offsets, end));
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      auto masks = widener.splitMask(mask, branch.getCondition());
      for (auto [arm, armMask] : llvm::zip_equal(op.getRegions(), masks))
        fits = b.bitAnd(fits, findRows(widener, arm.front(), armMask, slot));
    }
  }
  return fits;
}

void NarrowRows::save(Value lanes, Value buffer, Value slot) {
  auto type = VectorType::get(Widener::kLanes, getElementTypeOrSelf(buffer));
  if (lanes.getType() != type)
    lanes = arith::ExtUIOp::create(b, type, lanes);
  vector::StoreOp::create(b, lanes, buffer, slot);
}

//===----------------------------------------------------------------------===//
// The second stage
//===----------------------------------------------------------------------===//

VectorType NarrowRows::getType(Type element) const {
  return VectorType::get(rowsPerVector * paddedWidth, element);
}

/// Returns `size` lanes, of which the i-th is lane `pick(i)` of `vector`.
Value NarrowRows::shuffle(Value vector, int64_t size,
                          function_ref<int64_t(int64_t)> pick) {
  return vector::ShuffleOp::create(b, vector, vector,
                                   llvm::map_to_vector(llvm::seq(size), pick));
}

Value NarrowRows::get(Value original, Value slot) {
  if (Value vector = vectors.lookup(original))
    return vector;
  VectorType type = getType(original.getType());
  Value buffer = buffers.lookup(original);
  if (!buffer)
    return vector::BroadcastOp::create(b, type, body.lookup(original));

  Type stored = getElementTypeOrSelf(buffer);
  Value saved = vector::LoadOp::create(
      b, VectorType::get(rowsPerVector, stored), buffer, slot);
  Value lanes = shuffle(saved, type.getNumElements(),
                        [&](int64_t lane) { return lane / paddedWidth; });
  if (lanes.getType() != type)
    return arith::TruncIOp::create(b, type, lanes);
  if (!kernel.isLinear(original))
    return lanes;
  Value columns = vector::StepOp::create(b, VectorType::get(width, stored));
  return b.add(lanes, repeatRow(columns));
}

Value NarrowRows::repeatRow(Value row) {
  return shuffle(row, rowsPerVector * paddedWidth, [&](int64_t lane) {
    return std::min(lane % paddedWidth, width - 1);
  });
}

Value NarrowRows::read(memref::LoadOp load, Value slot) {
  if (isSameInEachRow(load)) {
    Values at = llvm::map_to_vector(load.getIndices().drop_back(),
                                    [&](Value x) { return body.lookup(x); });
    at.push_back(b.index(0));
    return repeatRow(vector::LoadOp::create(
        b, VectorType::get(width, load.getType()), load.getMemRef(), at));
  }

  Value table = flatten(b, load.getMemRef());
  Values parts;
  for (int64_t row : llvm::seq(rowsPerVector)) {
    Value offset = memref::LoadOp::create(b, buffers[load], b.add(slot, row));
    parts.push_back(vector::LoadOp::create(
        b, VectorType::get(paddedWidth, load.getType()), table,
        b.convertUnsigned(offset, b.getIndexType())));
  }
  // Neighbours are joined in pairs, and those in pairs again.
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    int64_t size = 2 * cast<VectorType>(parts[i].getType()).getNumElements();
    parts.push_back(vector::ShuffleOp::create(
        b, parts[i], parts[i + 1], llvm::to_vector(llvm::seq(size))));
  }
  return parts.back();
}

void NarrowRows::emitElements(Block &block, Value slot) {
  auto getAll = [&](ValueRange originals) {
    return llvm::map_to_vector(originals,
                               [&](Value x) { return get(x, slot); });
  };
  auto emitArm = [&](Block *arm) {
    emitElements(*arm, slot);
    return getAll(arm->getTerminator()->getOperands());
  };
  for (Operation &op : block.without_terminator()) {
    if (!isForElements(&op))
      continue;
    Values results;
    if (auto load = dyn_cast<memref::LoadOp>(op)) {
      results = {read(load, slot)};
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      Value condition = get(branch.getCondition(), slot);
      results = emitArm(branch.thenBlock());
      Values others = emitArm(branch.elseBlock());
      for (auto [result, other] : llvm::zip_equal(results, others))
        result = b.select(condition, result, other);
    } else {
      results = cloneOnVectors(b, op, getAll(op.getOperands()),
                               rowsPerVector * paddedWidth);
    }
    for (auto [original, vector] : llvm::zip_equal(op.getResults(), results))
      vectors[original] = vector;
  }
}

void NarrowRows::write(unsigned output, Value rows, ArrayRef<Value> at) {
  linalg::GenericOp op = kernel.getOp();
  Value buffer = op.getOutputs()[output];
  Value start = b.linearize(
      applyPermutationMap(
          op.getMatchingIndexingMap(op.getDpsInitOperand(output)), at),
      getBufferExtents(b, buffer));
  Value dense = shuffle(rows, rowsPerVector * width, [&](int64_t lane) {
    return lane / width * paddedWidth + lane % width;
  });
  vector::StoreOp::create(b, dense, flatten(b, buffer), start);
}
