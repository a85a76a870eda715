//===- Loops.cpp - Loops that cannot stay an scf.for ----------------------===//

#include "Conversion/TweezeToLinalg/Loops.h"
#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

scf::WhileOp tweeze::rewriteAsWhile(scf::ForOp loop) {
  ScalarBuilder b(loop);
  Values initial = {loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  Values results = b.whileLoop(
      initial,
      [&](ValueRange state) {
        Values tested = {loop.getUnsignedCmp()
                             ? b.ltUnsigned(state[0], loop.getUpperBound())
                             : b.lt(state[0], loop.getUpperBound())};
        llvm::append_range(tested, state);
        return tested;
      },
      [&](ValueRange state) {
        Block *body = loop.getBody();
        for (auto [from, to] : llvm::zip_equal(body->getArguments(), state))
          from.replaceAllUsesWith(to);
        Values next = {b.add(state[0], loop.getStep())};
        llvm::append_range(next, loop.getYieldedValues());
        b.getBlock()->getOperations().splice(
            b.getBlock()->end(), body->getOperations(), body->begin(),
            body->getTerminator()->getIterator());
        return next;
      });
  loop.replaceAllUsesWith(ArrayRef(results).drop_front());
  loop.erase();
  return results.front().getDefiningOp<scf::WhileOp>();
}

static bool replacesBytes(scf::ForOp loop) {
  Builder builder(loop);
  auto bytes = RankedTensorType::get(ShapedType::kDynamic, builder.getI8Type());
  ValueRange carried = loop.getRegionIterArgs();
  // The begins and the ends come first.
  for (size_t i = 2; i < carried.size(); ++i)
    if (carried[i].getType() == bytes &&
        getElementTypeOrSelf(carried[i - 1]).isInteger(64) &&
        carried[i - 1].getType() == carried[i - 2].getType() &&
        loop.getYieldedValues()[i] != carried[i])
      return true;
  return false;
}

void tweeze::protectCarriedBytes(ModuleOp module) {
  module.walk([](scf::ForOp loop) {
    if (replacesBytes(loop))
      rewriteAsWhile(loop);
  });
}
