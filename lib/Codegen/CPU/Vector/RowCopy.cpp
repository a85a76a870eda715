//===- RowCopy.cpp - Rows that are plain copies ---------------------------===//

#include "Codegen/CPU/Vector/RowCopy.h"

#include "Codegen/CPU/Prefetch/Lookahead.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

static constexpr int64_t kMinBytes = 2048;
/// Where prefetching the result helps, the loop keeps up for longer.
static constexpr int64_t kMinPrefetchedBytes = 8192;

std::optional<RowCopy> RowCopy::match(const KernelInfo &kernel,
                                      const Cpu &cpu) {
  if (!kernel.fillsOneBufferByVectors())
    return std::nullopt;
  Value element = kernel.getOp().getBody()->getTerminator()->getOperand(
      kernel.getDataOutputs().front());
  Value condition;
  if (auto branch = element.getDefiningOp<scf::IfOp>()) {
    condition = branch.getCondition();
    element = branch.thenYield().getOperand(
        cast<OpResult>(element).getResultNumber());
  }
  // In a kernel that can be vectorised, such a load runs along the row.
  auto load = element.getDefiningOp<memref::LoadOp>();
  if (!load || kernel.getLevel(element) != Level::PerElement)
    return std::nullopt;
  return RowCopy(kernel, cpu, load, condition);
}

Value RowCopy::suitsBlocks(ScalarBuilder &b, Value size) const {
  int64_t minBytes = cpu.prefetchesResults ? kMinPrefetchedBytes : kMinBytes;
  return b.le(minBytes / getElementSize(load.getMemRef()), size);
}

int64_t RowCopy::getLanes() const {
  int64_t bytes =
      std::clamp(cpu.vectorSize, kCacheLineSize / 2, kCacheLineSize);
  return std::max<int64_t>(bytes / getElementSize(load.getMemRef()), 1);
}

Value RowCopy::suitsRegisters(ScalarBuilder &b, Value size) const {
  return b.le(getLanes(), size);
}

/// Returns `length` elements along the last dimension, from `indices` on.
static Value getRow(ScalarBuilder &b, Value buffer, ValueRange indices,
                    Value length) {
  SmallVector<OpFoldResult> offsets = getAsOpFoldResult(indices);
  SmallVector<OpFoldResult> ones(indices.size(), b.getIndexAttr(1));
  SmallVector<OpFoldResult> sizes = ones;
  sizes.back() = length;
  MemRefType type = memref::SubViewOp::inferRankReducedResultType(
      ShapedType::kDynamic, cast<MemRefType>(buffer.getType()), offsets, sizes,
      ones);
  return memref::SubViewOp::create(b, type, buffer, offsets, sizes, ones);
}

std::pair<Value, Value> RowCopy::getRows(ScalarBuilder &b, BodyEmitter body,
                                         Value begin, Value end) const {
  linalg::GenericOp scope = kernel.getOp();
  unsigned output = kernel.getDataOutputs().front();
  body.setCoordinate(kernel.getRowLoop().value_or(0), begin);
  for (Operation *op : getSortedSlice(load.getIndices(), scope))
    if (op->getParentOp() != scope || kernel.getLevel(op) == Level::PerElement)
      body.emitScalar(*op);
  Values indices = llvm::map_to_vector(load.getIndices(),
                                       [&](Value x) { return body.lookup(x); });
  Value length = b.sub(end, begin);
  return {
      getRow(b, load.getMemRef(), indices, length),
      getRow(b, scope.getOutputs()[output], body.getIndices(output), length)};
}

void RowCopy::moveBlock(ScalarBuilder &b, BodyEmitter body, Value begin,
                        Value end) const {
  auto copy = [&] {
    auto [source, target] = getRows(b, body, begin, end);
    memref::CopyOp::create(b, source, target);
    return Values();
  };
  // Usually a fill, which LLVM vectorises.
  auto compute = [&] {
    body.setCopies(condition, b.boolean(false));
    return b.forRange(begin, end, 1, {}, [&](Value column, ValueRange) {
      body.setCoordinate(kernel.getRowLoop().value_or(0), column);
      body.updateElements(1);
      return Values();
    });
  };
  b.ifElse(condition ? body.lookup(condition) : b.boolean(true), copy, compute);
}

Value RowCopy::tryRegisters(ScalarBuilder &b, const BodyEmitter &body,
                            Value size) const {
  Value isPlain = body.getAllPass();
  if (condition)
    isPlain = b.bitAnd(isPlain, body.lookup(condition));
  b.ifThen(isPlain, [&] {
    int64_t lanes = getLanes();
    Value source, target;
    std::tie(source, target) = getRows(b, body, b.index(0), size);
    auto moveAt = [&](Value column, ValueRange = {}) {
      if (cpu.prefetchesResults)
        prefetchStream(b, target, column, 1);
      Value vector = vector::LoadOp::create(
          b, VectorType::get(lanes, load.getType()), source, column);
      vector::StoreOp::create(b, vector, target, column);
      return Values();
    };
    // A store that straddles two lines takes twice as long.
    Value offset =
        memref::ExtractStridedMetadataOp::create(b, target).getOffset();
    Value last = b.sub(size, lanes);
    moveAt(b.index(0));
    b.forRange(b.sub(lanes, b.remUnsigned(offset, lanes)), last, lanes, {},
               moveAt);
    moveAt(last);
  });
  return isPlain;
}
