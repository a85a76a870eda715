//===- TileInsertion.cpp - Recognising a tiled loop over strings ----------===//
//
// All strings of a tensor share one `bytes`, so strings cannot be inserted
// among others without copying. The loops that tiling makes are the exception:
//
//   %empty = tensor.empty
//   scf.for ... iter_args(%all = %empty) {
//     %tile = tweeze.substr (a slice of %outside), ...
//     %next = tensor.insert_slice %tile into %all
//     scf.yield %next
//   }
//
// Each string of %all is empty, or comes from a tile, and each tile has the
// bytes of %outside. So only spans have to be inserted.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/TileInsertion.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "tweeze/Dialect/IR/Tweeze.h"

using namespace mlir;
using namespace mlir::tweeze;

static Value skipCasts(Value value) {
  while (auto cast = value.getDefiningOp<tensor::CastOp>())
    value = cast.getSource();
  return value;
}

/// Returns whether `strings` have the same bytes in each iteration of `loop`.
static bool hasInvariantBytes(Value strings, scf::ForOp loop) {
  while (!loop.isDefinedOutsideOfLoop(strings)) {
    Operation *producer = strings.getDefiningOp();
    if (!isa_and_present<GatherNdOp, SubstrOp, tensor::CastOp,
                         tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                         tensor::ExtractSliceOp, tensor::ReshapeOp>(producer))
      return isa_and_present<ConstantOp>(producer);
    strings = producer->getOperand(0);
  }
  return true;
}

bool tweeze::isTileInsertion(Operation *op) {
  auto insert = dyn_cast<tensor::InsertSliceOp>(op);
  if (!insert || insert.getSourceType().getRank() != insert.getType().getRank())
    return false;

  scf::ForOp outermost;
  Value before = skipCasts(insert.getDest());
  Value after = insert.getResult();
  while (auto carried = dyn_cast<BlockArgument>(before)) {
    outermost = dyn_cast<scf::ForOp>(carried.getOwner()->getParentOp());
    if (!outermost ||
        skipCasts(outermost.getTiedLoopYieldedValue(carried)->get()) != after)
      return false;
    before = skipCasts(outermost.getTiedLoopInit(carried)->get());
    after = outermost.getTiedLoopResult(carried);
  }
  return before.getDefiningOp<tensor::EmptyOp>() &&
         (!outermost || hasInvariantBytes(insert.getSource(), outermost));
}
