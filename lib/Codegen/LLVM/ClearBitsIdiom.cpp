//===- ClearBitsIdiom.cpp - Loops that clear the lowest set bits ----------===//

#include "Codegen/LLVM/ClearBitsIdiom.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

static bool clearsLowestBit(PHINode &bits, BasicBlock *latch) {
  using namespace PatternMatch;
  return bits.getType()->isIntegerTy(64) &&
         match(
             bits.getIncomingValueForBlock(latch),
             m_c_And(m_Specific(&bits), m_Add(m_Specific(&bits), m_AllOnes())));
}

/// Returns `bits` without its lowest `count` set bits.
static Value *clearBits(IRBuilder<> &b, Value *bits, Value *count) {
  Value *kept =
      b.CreateSelect(b.CreateICmpULT(count, b.getInt64(64)),
                     b.CreateShl(b.getInt64(-1), count), b.getInt64(0));
  return b.CreateIntrinsic(Intrinsic::x86_bmi_pdep_64, {kept, bits});
}

PreservedAnalyses
mlir::tweeze::ClearBitsIdiomPass::run(Loop &loop, LoopAnalysisManager &,
                                      LoopStandardAnalysisResults &analyses,
                                      LPMUpdater &) {
  BasicBlock *body = loop.getHeader();
  BasicBlock *entry = loop.getLoopPreheader();
  auto isCleared = [&](PHINode &bits) { return clearsLowestBit(bits, body); };
  if (!entry || loop.getNumBlocks() != 1)
    return PreservedAnalyses::all();
  auto bits = find_if(body->phis(), isCleared);
  if (bits == body->phis().end())
    return PreservedAnalyses::all();

  const SCEV *repeats = analyses.SE.getBackedgeTakenCount(&loop);
  SCEVExpander expander(analyses.SE, "clear-bits");
  if (isa<SCEVCouldNotCompute>(repeats) ||
      repeats->getType() != bits->getType() ||
      !expander.isSafeToExpandAt(repeats, entry->getTerminator()))
    return PreservedAnalyses::all();

  IRBuilder<> b(entry->getTerminator());
  Value *count = expander.expandCodeFor(repeats, nullptr, b.GetInsertPoint());
  Value *beforeLast =
      clearBits(b, bits->getIncomingValueForBlock(entry), count);
  Value *after =
      b.CreateAnd(beforeLast, b.CreateSub(beforeLast, b.getInt64(1)));
  analyses.SE.forgetLoop(&loop);
  bits->getIncomingValueForBlock(body)->replaceUsesOutsideBlock(after, body);
  return getLoopPassPreservedAnalyses();
}
