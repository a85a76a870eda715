//===- Fills.cpp - Reductions that start their own outputs ----------------===//

#include "Codegen/CPU/Nest/Fills.h"

#include "Codegen/KernelInfo.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Returns what `op` writes to all of its output, if it does nothing else.
static Value matchFill(Operation *op) {
  auto fill = dyn_cast<linalg::GenericOp>(op);
  if (!fill || fill->getNumOperands() != 1 ||
      !llvm::hasSingleElement(*fill.getBody()) ||
      !fill.getIndexingMapsArray().front().isIdentity())
    return nullptr;
  Value element = fill.getBody()->getTerminator()->getOperand(0);
  return element.getParentBlock() == fill.getBody() ? nullptr : element;
}

/// Returns the one op that touches the buffer of `output` before its owner is
/// done, if that is in front of the owner, in the same block.
static Operation *findOnlyEarlierUser(OpOperand &output) {
  Operation *owner = output.getOwner();
  Block *block = owner->getBlock();
  auto alloc = output.get().getDefiningOp<memref::AllocOp>();
  if (!alloc || alloc->getBlock() != block)
    return nullptr;
  Operation *found = nullptr;
  for (OpOperand &use : alloc->getUses()) {
    Operation *top = block->findAncestorOpInBlock(*use.getOwner());
    if (&use == &output || isa<memref::DimOp>(use.getOwner()) ||
        (top && owner->isBeforeInBlock(top)))
      continue;
    if (found || top != use.getOwner() || top == owner)
      return nullptr;
    found = top;
  }
  return found;
}

/// Makes `fill` run in front of `kernel`, and only if that reduces nothing.
static void keepForEmptyReduction(Operation *fill, const KernelInfo &kernel) {
  ScalarBuilder b(kernel.getOp());
  Values extents = getValueOrCreateConstantIndexOp(
      b, b.getLoc(), getLoopExtents(b, kernel.getOp()));
  Values haveRows =
      llvm::map_to_vector(kernel.getReductionLoops(), [&](unsigned loop) {
        return b.ne(extents[loop], 0);
      });
  b.ifThen(b.bitNot(b.all(haveRows)), [&] { b.clone(*fill); });
  fill->erase();
}

Fills tweeze::takeOverFills(linalg::GenericOp reduction) {
  if (reduction.getNumReductionLoops() == 0 || hasOnlyChecks(reduction) ||
      reduction->getParentOfType<linalg::LinalgOp>() ||
      !reduction->getParentOfType<func::FuncOp>())
    return Fills();
  std::optional<KernelInfo> kernel = KernelInfo::analyze(reduction);
  if (!kernel || kernel->getReductionLoops().empty())
    return Fills();

  Fills fills;
  for (unsigned output : kernel->getDataOutputs()) {
    OpOperand *operand = reduction.getDpsInitOperand(output);
    AffineMap map = reduction.getMatchingIndexingMap(operand);
    Operation *fill = findOnlyEarlierUser(*operand);
    Value element = fill ? matchFill(fill) : nullptr;
    if (!element || llvm::any_of(kernel->getReductionLoops(), [&](unsigned x) {
          return map.isFunctionOfDim(x);
        }))
      continue;
    fills[output] = element;
    keepForEmptyReduction(fill, *kernel);
  }
  return fills;
}
