//===- VectorGather.cpp - Gathering many elements at once -----------------===//

#include "Codegen/CPU/VectorGather.h"

#include "Codegen/CPU/Lookahead.h"
#include "Codegen/CPU/Widener.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

bool tweeze::isVectorGather(const KernelInfo &kernel, unsigned loop) {
  linalg::GenericOp op = kernel.getOp();
  Work work = estimateWork(*op.getBody());
  auto takesVectors = [&](unsigned output) {
    OpOperand *operand = op.getDpsInitOperand(output);
    AffineMap map = op.getMatchingIndexingMap(operand);
    return holdsVectors(operand->get()) && map.getNumResults() != 0 &&
           map.getDimPosition(map.getNumResults() - 1) == loop;
  };
  if (!work.hasIndirectRead || work.size > Widener::kMaxBodySize ||
      kernel.getRowLoop() || !kernel.onlyFillsNewBuffers() ||
      !kernel.getPassConditions() ||
      !llvm::all_of(kernel.getDataOutputs(), takesVectors))
    return false;
  return llvm::all_of(kernel.getOps(Level::PerRow), [&](Operation *top) {
    return !top->walk([&](Operation *nested) {
                 return Widener::canWiden(nested, kernel, loop)
                            ? WalkResult::advance()
                            : WalkResult::interrupt();
               })
                .wasInterrupted();
  });
}

Value tweeze::buildVectorGather(ScalarBuilder &b, const KernelInfo &kernel,
                                const Cpu &cpu, BodyEmitter &body,
                                unsigned loop, ArrayRef<Value> first,
                                Value length) {
  Value limit =
      b.select(Widener::fitsNarrowLanes(b, kernel, body, loop), length, 0);
  auto doVector = [&](Value done) {
    Values at(first);
    at[loop] = b.add(at[loop], done);
    for (auto [dim, coordinate] : llvm::enumerate(at))
      body.setCoordinate(dim, coordinate);

    Widener widener(b, kernel, body, loop, at);
    Value everyLane = widener.spread(b.boolean(true));
    for (Operation *op : kernel.getOps(Level::PerRow))
      widener.emit(*op, everyLane);
    Operation *yield = kernel.getOp().getBody()->getTerminator();
    if (cpu.prefetchesResults)
      prefetchOutputs(b, kernel, body);
    for (unsigned output : kernel.getDataOutputs())
      body.store(output, widener.get(yield->getOperand(output)));
    return Values{vector::ReductionOp::create(b, vector::CombiningKind::AND,
                                              widener.getPasses())};
  };
  auto goesOn = [&](ValueRange done) {
    Values passed = b.ifElse(
        b.le(b.add(done[0], Widener::kLanes), limit),
        [&] { return doVector(done[0]); },
        [&] { return Values{b.boolean(false)}; });
    return Values{passed[0], done[0]};
  };
  return b.whileLoop(b.index(0), goesOn, [&](ValueRange done) {
    return Values{b.add(done[0], Widener::kLanes)};
  })[0];
}
