//===- UsualPath.cpp - A short copy of a body, for usual data -------------===//

#include "Codegen/CPU/Nest/UsualPath.h"

#include "Codegen/CPU/Nest/Tasks.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include <map>

using namespace mlir;
using namespace mlir::tweeze;

/// Returns what `condition` usually is, if it has a hint.
static std::optional<bool> getHint(Value condition) {
  auto hint = condition.getDefiningOp<LLVM::ExpectOp>();
  if (!hint || !condition.getType().isInteger(1) ||
      !matchPattern(hint.getExpected(), m_Constant()))
    return std::nullopt;
  return matchPattern(hint.getExpected(), m_One());
}

/// Returns whether `loop` usually ends at its first test.
static bool usuallyEndsAtOnce(scf::WhileOp loop) {
  return getHint(loop.getConditionOp().getCondition()) == false;
}

static int countLoops(Operation *op) {
  int count = 0;
  op->walk([&](LoopLikeOpInterface) { ++count; });
  return count;
}

static int countUsualLoops(Region &region) {
  int count = 0;
  for (Operation &op : region.getOps()) {
    auto loop = dyn_cast<scf::WhileOp>(op);
    if (loop && usuallyEndsAtOnce(loop)) {
      count += countUsualLoops(loop.getBefore());
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      std::optional<bool> hint = getHint(branch.getCondition());
      count += hint == false ? 0 : countUsualLoops(branch.getThenRegion());
      count += hint == true ? 0 : countUsualLoops(branch.getElseRegion());
    } else {
      count += countLoops(&op);
    }
  }
  return count;
}

std::optional<UsualPath> UsualPath::create(ScalarBuilder &b,
                                           const KernelInfo &kernel) {
  linalg::GenericOp op = kernel.getOp();
  if (2 * countUsualLoops(op.getRegion()) >= countLoops(op) ||
      !kernel.getPassConditions())
    return std::nullopt;

  op.walk(keepScalar);

  Value address = memref::ExtractAlignedPointerAsIndexOp::create(
      b, allocateOnStack(b, MemRefType::get({}, b.getI64Type())));
  return UsualPath(b, kernel,
                   LLVM::IntToPtrOp::create(
                       b, b.getType<LLVM::LLVMPointerType>(), b.i64(address)));
}

Value UsualPath::hide(Value coordinate) {
  LLVM::StoreOp::create(b, b.i64(coordinate), slot, /*alignment=*/0,
                        /*isVolatile=*/true);
  return b.index(LLVM::LoadOp::create(b, b.getI64Type(), slot, /*alignment=*/0,
                                      /*isVolatile=*/true));
}

namespace {
/// Emits ops as blocks of one region, any of which may branch to `exit`.
class PathEmitter {
public:
  PathEmitter(ScalarBuilder &b, BodyEmitter &body, Block *exit)
      : b(b), body(body), exit(exit) {}

  void emit(Operation &op);
  /// Goes on only if the copy of `condition` equals `expected`.
  void assume(Value condition, bool expected);

private:
  void emitBranch(scf::IfOp branch);
  /// Returns the copies of the terminator's operands.
  Values emitBlock(Block &block);
  Block *addBlock(TypeRange types = {}) {
    OpBuilder::InsertionGuard guard(b);
    return b.createBlock(exit, types,
                         SmallVector<Location>(types.size(), b.getLoc()));
  }

  ScalarBuilder &b;
  BodyEmitter &body;
  Block *exit;
};
} // namespace

void PathEmitter::assume(Value condition, bool expected) {
  Value holds = b.eq(body.lookup(condition), b.boolean(expected));
  Block *next = addBlock();
  cf::CondBranchOp::create(b, LLVM::ExpectOp::create(b, holds, b.boolean(true)),
                           next, exit);
  b.setInsertionPointToStart(next);
}

Values PathEmitter::emitBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    emit(op);
  return llvm::map_to_vector(block.getTerminator()->getOperands(),
                             [&](Value x) { return body.lookup(x); });
}

void PathEmitter::emitBranch(scf::IfOp branch) {
  Value condition = body.lookup(branch.getCondition());
  if (std::optional<int64_t> known = getConstantIntValue(condition))
    return body.setCopies(
        branch.getResults(),
        emitBlock(*(*known ? branch.thenBlock() : branch.elseBlock())));

  Block *arms[] = {addBlock(), addBlock()};
  Block *join = addBlock(branch.getResultTypes());
  cf::CondBranchOp::create(b, condition, arms[0], arms[1]);
  for (auto [arm, region] : llvm::zip_equal(arms, branch->getRegions())) {
    b.setInsertionPointToStart(arm);
    Values yielded = emitBlock(region.front());
    cf::BranchOp::create(b, join, yielded);
  }
  b.setInsertionPointToStart(join);
  body.setCopies(branch.getResults(), join->getArguments());
}

void PathEmitter::emit(Operation &op) {
  auto branch = dyn_cast<scf::IfOp>(op);
  auto loop = dyn_cast<scf::WhileOp>(op);
  if (branch && branch.elseBlock()) {
    emitBranch(branch);
  } else if (loop && usuallyEndsAtOnce(loop)) {
    body.setCopies(loop.getBeforeArguments(),
                   llvm::map_to_vector(loop.getInits(), [&](Value x) {
                     return body.lookup(x);
                   }));
    Values tested = emitBlock(*loop.getBeforeBody());
    if (!matchPattern(tested.front(), m_Zero()))
      assume(loop.getConditionOp().getCondition(), false);
    body.setCopies(loop.getResults(), ArrayRef(tested).drop_front());
  } else if (std::optional<bool> hint = op.getNumResults() == 1
                                            ? getHint(op.getResult(0))
                                            : std::nullopt) {
    assume(op.getOperand(0), *hint);
    body.setCopies(op.getResults(), b.boolean(*hint));
  } else {
    body.emitScalar(op);
  }
}

/// The simplest checks go first, so that what they establish simplifies the
/// rest: a string that is long enough needs no clamping.
static void emitUsualRow(ScalarBuilder &b, const KernelInfo &kernel,
                         BodyEmitter &body, Block *exit) {
  std::multimap<size_t, Value> checks;
  for (Value condition : kernel.getPassConditions().value_or(Values()))
    checks.emplace(getSlice(condition, kernel.getOp()).size(), condition);

  PathEmitter path(b, body, exit);
  SmallVector<Operation *> ops = kernel.getOps(Level::PerRow);
  DenseSet<Operation *> pending(llvm::from_range, ops);
  auto emitPending = [&](ArrayRef<Operation *> wanted) {
    for (Operation *op : wanted)
      if (pending.erase(op))
        path.emit(*op);
  };
  for (Value condition : llvm::make_second_range(checks)) {
    emitPending(getSortedSlice(condition, kernel.getOp()).getArrayRef());
    path.assume(condition, true);
    body.setCopies(condition, b.boolean(true));
  }
  emitPending(ops);
}

Values UsualPath::build(const BodyEmitter &body, ValueRange state,
                        function_ref<Values(BodyEmitter &)> finishUsual,
                        function_ref<Values()> buildWhole) {
  auto choice = scf::ExecuteRegionOp::create(b, state.getTypes());
  OpBuilder::InsertionGuard guard(b);
  Block *entry = b.createBlock(&choice.getRegion());
  Block *exit = b.createBlock(&choice.getRegion(), choice.getRegion().end());

  b.setInsertionPointToStart(entry);
  BodyEmitter usual = body;
  emitUsualRow(b, kernel, usual, exit);
  scf::YieldOp::create(b, finishUsual(usual));

  b.setInsertionPointToStart(exit);
  scf::YieldOp::create(b, buildWhole());
  return choice.getResults();
}
