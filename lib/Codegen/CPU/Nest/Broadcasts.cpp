//===- Broadcasts.cpp - A kernel for when nothing stretches ---------------===//

#include "Codegen/CPU/Nest/Broadcasts.h"

#include "Support/Kernels.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Returns whether `select` chooses between the innermost coordinate and 0 by
/// comparing values from outside the kernel.
static bool isBroadcast(arith::SelectOp select, linalg::GenericOp kernel) {
  auto index = select.getTrueValue().getDefiningOp<linalg::IndexOp>();
  auto test = select.getCondition().getDefiningOp<arith::CmpIOp>();
  return index && index.getDim() + 1 == kernel.getNumLoops() && test &&
         matchPattern(select.getFalseValue(), m_Zero()) &&
         llvm::none_of(test->getOperands(), [&](Value operand) {
           return kernel.getRegion().isAncestor(operand.getParentRegion());
         });
}

void tweeze::separateBroadcasts(linalg::GenericOp kernel) {
  SmallVector<arith::SelectOp> selects;
  for (auto select : kernel.getBody()->getOps<arith::SelectOp>())
    if (isBroadcast(select, kernel))
      selects.push_back(select);
  if (selects.empty() || !kernel.hasPureBufferSemantics())
    return;
  Work work = estimateWork(*kernel.getBody());
  if (work.hasLoop || work.hasIndirectRead)
    return;

  ScalarBuilder b(kernel);
  Values areFull =
      llvm::map_to_vector(selects, [&](arith::SelectOp select) -> Value {
        return b.clone(*select.getCondition().getDefiningOp())->getResult(0);
      });
  auto cloneWithoutSelects = [&] {
    IRMapping mapping;
    b.clone(*kernel, mapping);
    for (arith::SelectOp select : selects) {
      Operation *copy = mapping.lookup(select.getOperation());
      copy->getResult(0).replaceAllUsesWith(
          mapping.lookup(select.getTrueValue()));
      copy->erase();
    }
    return Values();
  };
  b.ifElse(b.all(areFull), cloneWithoutSelects, [&] {
    b.clone(*kernel);
    return Values();
  });
  kernel.erase();
}
