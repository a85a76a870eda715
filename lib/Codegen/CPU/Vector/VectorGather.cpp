//===- VectorGather.cpp - Gathering many elements at once -----------------===//

#include "Codegen/CPU/Vector/VectorGather.h"

#include "Codegen/CPU/Prefetch/Lookahead.h"
#include "Codegen/CPU/Vector/Widener.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

bool tweeze::isVectorGather(const KernelInfo &kernel, const Cpu &cpu,
                            unsigned loop) {
  linalg::GenericOp op = kernel.getOp();
  Work work = estimateWork(*op.getBody());
  auto takesVectors = [&](unsigned output) {
    OpOperand *operand = op.getDpsInitOperand(output);
    AffineMap map = op.getMatchingIndexingMap(operand);
    return holdsVectors(operand->get()) && map.getNumResults() != 0 &&
           map.getDimPosition(map.getNumResults() - 1) == loop;
  };
  // Without gathers, only the work of several coordinates is worth the lanes.
  int numReads = 0;
  bool usesGathers = cpu.hasGathers();
  op.walk([&](memref::LoadOp load) {
    if (Widener::isScattered(load, kernel, loop))
      usesGathers &= Widener::fitsOneGather(load);
    else
      ++numReads;
  });
  bool gains = usesGathers || (cpu.hasWideVectors() && numReads > 1);
  if (!gains || !work.hasIndirectRead || work.size > Widener::kMaxBodySize ||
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
  SetVector<Operation *> forChecks =
      getSlice(kernel.getPassConditions().value_or(Values()), kernel.getOp());
  auto doVector = [&](Value done) {
    Values at(first);
    at[loop] = b.add(at[loop], done);
    for (auto [dim, coordinate] : llvm::enumerate(at))
      body.setCoordinate(dim, coordinate);

    Widener widener(b, kernel, body, loop, at, cpu.hasGathers());
    Value everyLane = widener.spread(b.boolean(true));
    SmallVector<Operation *> ops = kernel.getOps(Level::PerRow);
    auto emit = [&](bool isForChecks) {
      for (Operation *op : ops)
        if (forChecks.contains(op) == isForChecks)
          widener.emit(*op, everyLane);
    };
    // Once the checks have passed, the reads that they guard need no mask.
    emit(/*isForChecks=*/true);
    Value passed = vector::ReductionOp::create(b, vector::CombiningKind::AND,
                                               widener.getPasses());
    b.ifThen(passed, [&] {
      widener.assumePasses();
      emit(/*isForChecks=*/false);
      Operation *yield = kernel.getOp().getBody()->getTerminator();
      if (cpu.prefetchesResults)
        prefetchOutputs(b, kernel, body);
      for (unsigned output : kernel.getDataOutputs())
        body.store(output, widener.get(yield->getOperand(output)));
    });
    return passed;
  };
  return b.countWhile(limit, Widener::kLanes, doVector);
}
