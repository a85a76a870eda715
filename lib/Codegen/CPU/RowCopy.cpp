//===- RowCopy.cpp - Rows that are plain copies ---------------------------===//

#include "Codegen/CPU/RowCopy.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tweeze;

static constexpr int64_t kMinBytes = 2048;
/// Where prefetching the result helps, the loop keeps up for longer.
static constexpr int64_t kMinPrefetchedBytes = 8192;

std::optional<RowCopy> RowCopy::match(const KernelInfo &kernel) {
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
  return RowCopy(kernel, load, condition);
}

Value RowCopy::pays(ScalarBuilder &b, const Cpu &cpu, Value size) const {
  int64_t minBytes = cpu.prefetchesResults ? kMinPrefetchedBytes : kMinBytes;
  return b.le(minBytes / getElementSize(load.getMemRef()), size);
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

void RowCopy::build(ScalarBuilder &b, BodyEmitter body, Value begin,
                    Value end) const {
  linalg::GenericOp scope = kernel.getOp();
  unsigned rowLoop = kernel.getRowLoop().value_or(0);
  unsigned output = kernel.getDataOutputs().front();
  auto copy = [&] {
    BodyEmitter first = body;
    first.setCoordinate(rowLoop, begin);
    for (Operation *op : getSortedSlice(load.getIndices(), scope))
      if (op->getParentOp() != scope ||
          kernel.getLevel(op) == Level::PerElement)
        first.emitScalar(*op);
    Values indices = llvm::map_to_vector(
        load.getIndices(), [&](Value x) { return first.lookup(x); });
    Value length = b.sub(end, begin);
    Value source = getRow(b, load.getMemRef(), indices, length);
    Value target =
        getRow(b, scope.getOutputs()[output], first.getIndices(output), length);
    memref::CopyOp::create(b, source, target);
    return Values();
  };
  // Usually a fill, which LLVM vectorises.
  auto compute = [&] {
    body.setCopies(condition, b.boolean(false));
    return b.forRange(begin, end, 1, {}, [&](Value column, ValueRange) {
      body.setCoordinate(rowLoop, column);
      body.updateElements(1);
      return Values();
    });
  };
  b.ifElse(condition ? body.lookup(condition) : b.boolean(true), copy, compute);
}
