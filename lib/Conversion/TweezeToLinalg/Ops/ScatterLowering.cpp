//===- ScatterLowering.cpp - Lowering of scatter_nd -----------------------===//
//
// The result is seen as rows: one slice for each batch element and valid tuple.
// A kernel finds the row that each tuple names, and then the updates are added
// in one of two ways:
//
// - In order. The rows are split into blocks, and whoever owns a block goes
//   through the tuples, adding those that name its rows. The sums are the same
//   for any number of threads.
// - Atomically, with a thread for each element of the updates, on a GPU.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/Ops/Tuples.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Each block reads all the tuples of its batch, which should cost less than
/// the adding: so a batch has one block for this many elements of a slice.
static constexpr int64_t kSliceElementsPerBlock = 8;
static constexpr int64_t kMaxBlocks = 64;

namespace {
class Scatterer {
public:
  Scatterer(OpLowering &b, Tuples &tuples, IndexingLayout layout, Value updates,
            const TensorBuilder::Domain &result);

  bool canAddAtomically() const {
    return isa<Float32Type, Float64Type, Float16Type, BFloat16Type>(type) ||
           llvm::is_contained({8U, 16U, 32U, 64U},
                              type.isInteger() ? type.getIntOrFloatBitWidth()
                                               : 0);
  }
  /// These return the rows.
  Value addInOrder();
  Value addAtomically();

private:
  /// Returns the row that the tuple at `at` names, or -1.
  Value findRow(ArrayRef<Value> at);
  Value addBlock(Value targets, Value first, Value block);
  /// Adds the updates under the coordinates `from` to those under `to`.
  Value addSlice(Values from, Value block, Values to);
  Value add(Value x, Value y);

  OpLowering &b;
  Tuples &tuples;
  IndexingLayout layout;
  Value updates;
  Type type;
  Values updateExtents;
  /// The extents of the result that are flattened into rows.
  Values rowExtents;
  TensorBuilder::Domain rows;
};
} // namespace

Scatterer::Scatterer(OpLowering &b, Tuples &tuples, IndexingLayout layout,
                     Value updates, const TensorBuilder::Domain &result)
    : b(b), tuples(tuples), layout(layout), updates(updates),
      type(getElementTypeOrSelf(updates)),
      updateExtents(tuples.getSlicesExtents()),
      rowExtents(ArrayRef(result.extents)
                     .take_front(layout.batchRank + layout.depth)) {
  rows = {{b.product(rowExtents)}, {ShapedType::kDynamic}};
  llvm::append_range(rows.extents,
                     ArrayRef(result.extents).drop_front(rowExtents.size()));
  llvm::append_range(rows.shape,
                     ArrayRef(result.shape).drop_front(rowExtents.size()));
}

Value Scatterer::findRow(ArrayRef<Value> at) {
  Tuples::Resolved tuple = tuples.resolve(at);
  Values coordinates = layout.getTableCoordinates<Value>(at, tuple.coordinates);
  return b.index(
      b.select(tuple.isValid, b.linearize(coordinates, rowExtents), -1));
}

Value Scatterer::add(Value x, Value y) {
  if (isa<ComplexType>(type))
    return complex::AddOp::create(b, x, y);
  if (isa<FloatType>(type))
    return arith::AddFOp::create(b, x, y);
  return type.isInteger(1) ? b.bitOr(x, y) : b.add(x, y);
}

Value Scatterer::addSlice(Values from, Value block, Values to) {
  if (to.size() == rows.extents.size()) {
    Value soFar = b.read(block, to);
    return b.write(add(soFar, b.read(updates, from)), block, to);
  }
  return b.forRange(0, rows.extents[to.size()], 1, block,
                    [&](Value i, ValueRange carried) {
                      from.push_back(i);
                      to.push_back(i);
                      return Values{addSlice(from, carried[0], to)};
                    })[0];
}

/// Adds the updates of `block`, which holds the rows from `first` on.
Value Scatterer::addBlock(Value targets, Value first, Value block) {
  ArrayRef<Value> tupleExtents = layout.getTuple<Value>(updateExtents);
  Value tuplesPerBatch = b.product(tupleExtents.drop_front(layout.batchRank));
  Value rowsPerBatch =
      b.max(b.product(layout.getIndexed<Value>(rowExtents)), 1);
  Value size = b.getExtents(block).front();
  Value begin = b.mul(b.divUnsigned(first, rowsPerBatch), tuplesPerBatch);
  Value end =
      b.mul(b.ceilDiv(b.add(first, size), rowsPerBatch), tuplesPerBatch);
  return b.forRange(begin, end, 1, block, [&](Value i, ValueRange carried) {
    Value row = b.sub(b.read(targets, i), first);
    auto addRow = [&] {
      return Values{
          addSlice(b.delinearize(i, tupleExtents), carried[0], {row})};
    };
    return b.ifElse(b.ltUnsigned(row, size), addRow,
                    [&] { return Values(carried); });
  })[0];
}

Value Scatterer::addInOrder() {
  // No slice of such rows is valid IR.
  if (llvm::is_contained(rows.shape, 0))
    return b.empty(rows, type);
  Value targets = b.flatten(
      b.map(TensorBuilder::getDomain(layout.getTuple<Value>(updateExtents)),
            b.getIndexType(),
            [&](ArrayRef<Value> at) { return Values{findRow(at)}; })[0]);

  Value numRows = rows.extents.front();
  Value sliceSize = b.product(ArrayRef(rows.extents).drop_front());
  Value wanted =
      b.mul(b.product(layout.getBatch<Value>(rowExtents)),
            b.max(b.divUnsigned(sliceSize, kSliceElementsPerBlock), 1));
  Value blockSize =
      b.max(b.ceilDiv(numRows, b.clamp(wanted, 1, kMaxBlocks)), 1);
  Value zeros = b.fill(rows, b.zero(type));
  auto forall = scf::ForallOp::create(
      b, ArrayRef<OpFoldResult>(b.ceilDiv(numRows, blockSize)), zeros,
      /*mapping=*/std::nullopt);

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(forall.getBody());
  Value shared = forall.getRegionIterArgs().front();
  Value first = b.mul(forall.getInductionVar(0), blockSize);
  SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(b, b.getLoc(), zeros);
  SmallVector<OpFoldResult> offsets(sizes.size(), b.getIndexAttr(0));
  SmallVector<OpFoldResult> steps(sizes.size(), b.getIndexAttr(1));
  offsets.front() = first;
  sizes.front() = b.min(blockSize, b.sub(numRows, first));
  Value block = addBlock(
      targets, first,
      tensor::ExtractSliceOp::create(b, shared, offsets, sizes, steps));
  b.setInsertionPointToStart(forall.getTerminator().getBody());
  tensor::ParallelInsertSliceOp::create(b, block, shared, offsets, sizes,
                                        steps);
  return forall.getResult(0);
}

Value Scatterer::addAtomically() {
  Values dynamicExtents;
  for (auto [extent, known] : llvm::zip_equal(rows.extents, rows.shape))
    if (ShapedType::isDynamic(known))
      dynamicExtents.push_back(extent);
  Value buffer = memref::AllocOp::create(b, MemRefType::get(rows.shape, type),
                                         dynamicExtents);
  linalg::FillOp::create(b, b.zero(type), buffer);

  // A parallel loop needs a dimension, which the updates may not have.
  Values extents = {b.index(1)};
  extents.append(updateExtents);
  auto addElement = [&](OpBuilder &, Location, ValueRange counters) {
    Values at(counters.drop_front());
    Values to = {findRow(layout.getTuple<Value>(at))};
    to.append(at.begin() + layout.tupleRank, at.end());
    b.ifThen(b.le(0, to.front()), [&] {
      memref::AtomicRMWOp::create(b,
                                  isa<FloatType>(type)
                                      ? arith::AtomicRMWKind::addf
                                      : arith::AtomicRMWKind::addi,
                                  b.read(updates, at), buffer, to);
    });
  };
  Values begins(extents.size(), b.index(0));
  Values steps(extents.size(), b.index(1));
  scf::ParallelOp::create(b, begins, extents, steps, addElement);
  return bufferization::ToTensorOp::create(
      b, RankedTensorType::get(rows.shape, type), buffer, /*restrict=*/true,
      /*writable=*/true);
}

/// Checks C1, and returns the extents.
static Values requireExtents(OpLowering &b, Value shape, int64_t rank) {
  Values extents;
  for (int64_t dim : llvm::seq(rank))
    extents.push_back(
        b.index(b.createOrFold<tensor::ExtractOp>(shape, b.index(dim))));
  b.requireNonNegative(extents);
  b.requireCountable(extents);
  return extents;
}

static Replacements lowerScatterNd(OpLowering &b, ScatterNdOp op,
                                   Operands<ScatterNdOp> operands) {
  TensorBuilder::Domain domain = b.requireResultShape(
      op.getResult(), requireExtents(b, b.getNumbers(operands.getShape()),
                                     op.getType().getRank()));
  Value updates = b.getNumbers(operands.getUpdates());
  IndexingLayout layout = op.getLayout();
  Tuples tuples(b, operands.getIndices(), layout, op.getOutOfBounds(), "result",
                domain.extents);
  tuples.requireShapes();
  b.requireEqual(b.getExtents(updates), tuples.getSlicesExtents(),
                 "updates has shape [{values}], but indices and shape need "
                 "[{bound}]");
  if (op.canFailOnIndex(tuples.getMode()))
    tuples.requireInBounds();

  Scatterer scatterer(b, tuples, layout, updates, domain);
  bool isAtomic =
      b.getOptions().target == Target::Gpu && scatterer.canAddAtomically();
  return {{b.reshape(
      isAtomic ? scatterer.addAtomically() : scatterer.addInOrder(), domain)}};
}

void tweeze::addScatterLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerScatterNd);
}
