//===- TilingInterfaceImpl.cpp - Tiles of gather_nd and substr ------------===//

#include "Dialect/IR/Shapes.h"
#include "Dialect/Utils/ScalarBuilder.h"
#include "Tiling/Marks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/TilingInterface.h"
#include "tweeze/Dialect/IR/Tweeze.h"
#include "tweeze/Tiling/Passes.h"

using namespace mlir;
using namespace mlir::tweeze;

/// A box in a tensor.
using Tile = SmallVector<Range>;

static Tile getWhole(OpBuilder &builder, ArrayRef<OpFoldResult> extents) {
  return llvm::map_to_vector(extents, [&](OpFoldResult extent) {
    return Range{builder.getIndexAttr(0), extent, builder.getIndexAttr(1)};
  });
}

static Tile getWhole(ScalarBuilder &b, Value tensor) {
  return getWhole(b, tensor::getMixedSizes(b, b.getLoc(), tensor));
}

/// Returns the tile of each operand that the `result` tile needs, or none for
/// an operand that is needed as it is. The indexed dimensions stay whole.
static SmallVector<Tile> getOperandTiles(ScalarBuilder &b, GatherNdOp op,
                                         ArrayRef<Range> result) {
  IndexingLayout layout = op.getLayout();
  Tile indices(layout.getTuple(result));
  llvm::append_range(indices,
                     getWhole(b, OpFoldResult(b.getIndexAttr(layout.depth))));
  if (op.getParams().getType().getRank() == layout.depth)
    return {Tile(), indices};
  Tile params = getWhole(b, op.getParams());
  return {layout.getTableCoordinates(result, layout.getIndexed<Range>(params)),
          indices};
}

/// Returns the tile of `operand`, which is broadcast with `other`.
static Tile getBroadcastTile(ScalarBuilder &b, Value operand, Value other,
                             ArrayRef<Range> result) {
  Tile tile = getWhole(b, operand);
  ArrayRef<int64_t> otherShape = getShape(other);
  for (auto [fromEnd, own, wanted] : llvm::enumerate(
           llvm::reverse(tile), llvm::reverse(result.take_back(tile.size())))) {
    if (isOneInteger(own.size))
      continue;
    if (isa<Attribute>(own.size) || fromEnd >= otherShape.size() ||
        otherShape.drop_back(fromEnd).back() == 1) {
      own = wanted;
      continue;
    }
    Value stretches = b.eq(cast<Value>(own.size), 1);
    own.offset =
        b.select(stretches, 0,
                 getValueOrCreateConstantIndexOp(b, b.getLoc(), wanted.offset));
    own.size =
        b.select(stretches, 1,
                 getValueOrCreateConstantIndexOp(b, b.getLoc(), wanted.size));
  }
  return tile;
}

static SmallVector<Tile> getOperandTiles(ScalarBuilder &b, SubstrOp op,
                                         ArrayRef<Range> result) {
  Tile positions = getBroadcastTile(b, op.getPos(), op.getInput(), result);
  return {getBroadcastTile(b, op.getInput(), op.getPos(), result), positions,
          positions};
}

namespace {
/// Tiles an op by its result: a tile is the same op on slices of the operands.
template <typename OpT>
struct ResultTiling : TilingInterface::ExternalModel<ResultTiling<OpT>, OpT> {
  SmallVector<utils::IteratorType> getLoopIteratorTypes(Operation *op) const {
    return SmallVector<utils::IteratorType>(cast<OpT>(op).getType().getRank(),
                                            utils::IteratorType::parallel);
  }

  Tile getIterationDomain(Operation *op, OpBuilder &builder) const {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(op);
    ReifiedRankedShapedTypeDims shapes;
    (void)cast<OpT>(op).reifyResultShapes(builder, shapes);
    return getWhole(builder, shapes.front());
  }

  FailureOr<TilingResult>
  getTiledImplementation(Operation *op, OpBuilder &builder,
                         ArrayRef<OpFoldResult> offsets,
                         ArrayRef<OpFoldResult> sizes) const {
    auto whole = cast<OpT>(op);
    if (whole.canFail() && !op->hasAttr(kCheckedAttrName))
      return op->emitOpError("can fail, so it cannot be tiled; run "
                             "--tweeze-split-checks, and tile the op that is "
                             "marked '")
             << kCheckedAttrName << "'";

    ScalarBuilder b(op->getLoc(), builder);
    Tile result;
    for (auto [offset, size] : llvm::zip_equal(offsets, sizes))
      result.push_back({offset, size, b.getIndexAttr(1)});

    Values operands(op->getOperands());
    SmallVector<Operation *> slices;
    for (auto [operand, tile] :
         llvm::zip_equal(operands, getOperandTiles(b, whole, result))) {
      if (tile.empty())
        continue;
      operand = tensor::ExtractSliceOp::create(b, operand, tile);
      slices.push_back(operand.getDefiningOp());
    }
    Operation *tiled = mlir::clone(
        b, op, whole.getType().clone(decomposeMixedValues(sizes).first),
        operands);
    return TilingResult{{tiled}, {tiled->getResult(0)}, slices};
  }

  LogicalResult getResultTilePosition(
      Operation *, OpBuilder &, unsigned, ArrayRef<OpFoldResult> offsets,
      ArrayRef<OpFoldResult> sizes, SmallVector<OpFoldResult> &resultOffsets,
      SmallVector<OpFoldResult> &resultSizes) const {
    resultOffsets.assign(offsets.begin(), offsets.end());
    resultSizes.assign(sizes.begin(), sizes.end());
    return success();
  }

  FailureOr<TilingResult>
  generateResultTileValue(Operation *op, OpBuilder &builder, unsigned,
                          ArrayRef<OpFoldResult> offsets,
                          ArrayRef<OpFoldResult> sizes) const {
    return getTiledImplementation(op, builder, offsets, sizes);
  }
};
} // namespace

void tweeze::registerTilingInterfaceExternalModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, TweezeDialect *) {
    GatherNdOp::attachInterface<ResultTiling<GatherNdOp>>(*context);
    SubstrOp::attachInterface<ResultTiling<SubstrOp>>(*context);
  });
}
