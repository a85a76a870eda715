//===- Polls.cpp - Places where a long call can be cancelled --------------===//

#include "Codegen/CPU/Nest/Polls.h"

#include "Codegen/CPU/Nest/Tasks.h"
#include "Support/AttrNames.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "tweeze/Codegen/Passes.h"

using namespace mlir;
using namespace mlir::tweeze;

static constexpr StringLiteral kPollFunction = "tweezeRtPoll";

/// Loops count their work, and poll after this much.
static constexpr int64_t kWorkPerPoll = 1 << 16;
/// An iteration may hold a small kernel or a copy, and one of a pass over
/// memory counts as 1.
static constexpr int64_t kWorkPerIteration = 256;

void tweeze::buildPoll(ScalarBuilder &b, SymbolTable &symbols) {
  auto poll = symbols.lookup<func::FuncOp>(kPollFunction);
  if (!poll) {
    poll = func::FuncOp::create(b.getLoc(), kPollFunction,
                                b.getFunctionType({}, {}));
    poll.setPrivate();
    poll->setAttr(kMayInterruptAttrName, b.getUnitAttr());
    symbols.insert(poll);
  }
  func::CallOp::create(b, kPollFunction, TypeRange());
}

/// Returns whether `loop` is one pass over a buffer. The size of memory limits
/// its time, and a poll inside would keep LLVM from vectorising it.
static bool isPassOverMemory(scf::ForOp loop) {
  auto isPlain = [&](Operation *op) {
    return WalkResult(success(
        op == loop ||
        !isa<LoopLikeOpInterface, linalg::LinalgOp, memref::CopyOp>(op)));
  };
  return llvm::any_of(loop.getInductionVar().getUsers(),
                      llvm::IsaPred<memref::LoadOp, memref::StoreOp>) &&
         !loop.walk(isPlain).wasInterrupted();
}

void tweeze::pollSequentialCode(func::FuncOp function, SymbolTable &symbols) {
  SmallVector<Operation *> loops;
  SmallVector<func::CallOp> calls;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<linalg::LinalgOp, scf::ForallOp>(op))
      return WalkResult::skip();
    if (isa<scf::ForOp, scf::WhileOp>(op))
      loops.push_back(op);
    else if (auto call = dyn_cast<func::CallOp>(op))
      calls.push_back(call);
    return WalkResult::advance();
  });

  // Recursion needs no loop to go on for long.
  for (func::CallOp call : calls) {
    ScalarBuilder b(call);
    if (!symbols.lookup<func::FuncOp>(call.getCallee()).isExternal())
      buildPoll(b, symbols);
  }
  if (loops.empty())
    return;

  ScalarBuilder b(&function.front().front());
  Value counter = allocateOnStack(b, MemRefType::get({}, b.getIndexType()));
  memref::StoreOp::create(b, b.index(0), counter);
  auto count = [&](ScalarBuilder::Int work) {
    Value total = b.add(memref::LoadOp::create(b, counter), work);
    Value isDue = b.leUnsigned(kWorkPerPoll, total);
    memref::StoreOp::create(b, b.select(isDue, 0, total), counter);
    b.ifThen(isDue, [&] { buildPoll(b, symbols); });
  };
  for (Operation *loop : loops) {
    if (auto pass = dyn_cast<scf::ForOp>(loop);
        pass && isPassOverMemory(pass)) {
      b.setInsertionPointAfter(loop);
      count(b.sub(pass.getUpperBound(), pass.getLowerBound()));
    } else {
      b.setInsertionPointToStart(&loop->getRegion(0).front());
      count(kWorkPerIteration);
    }
  }
}
