//===- ScheduleForCpu.cpp - From linalg on buffers to CPU loops -----------===//

#include "Codegen/CPU/LoopNest.h"
#include "Codegen/CPU/Tasks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "tweeze/Codegen/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_SCHEDULEFORCPUPASS
#include "tweeze/Codegen/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

/// A guess at what a loop of unknown shape does for each byte that it writes.
static constexpr int64_t kCostPerWrittenByte = 4;

/// Returns the buffers that `loop` writes, or fails if it does anything that a
/// worker thread must not, such as allocating.
static FailureOr<SetVector<Value>> getWrittenBuffers(scf::ForallOp loop) {
  std::optional<SmallVector<MemoryEffects::EffectInstance>> effects =
      getEffectsRecursively(loop);
  if (!effects)
    return failure();
  SetVector<Value> buffers;
  for (const MemoryEffects::EffectInstance &effect : *effects) {
    if (isa<MemoryEffects::Read>(effect.getEffect()))
      continue;
    auto buffer = dyn_cast_if_present<MemrefValue>(effect.getValue());
    if (!isa<MemoryEffects::Write>(effect.getEffect()) || !buffer)
      return failure();
    buffer = memref::skipViewLikeOps(buffer);
    if (!loop.getRegion().isAncestor(buffer.getParentRegion()))
      buffers.insert(buffer);
  }
  return buffers;
}

static void scheduleForall(scf::ForallOp loop, SymbolTable &symbols) {
  FailureOr<SetVector<Value>> buffers = getWrittenBuffers(loop);
  if (failed(buffers) || !loop.isNormalized())
    return;

  hoistScalarLoads(*loop.getBody(), [&](Value buffer) {
    return !loop.getRegion().isAncestor(buffer.getParentRegion()) &&
           !buffers->contains(
               memref::skipViewLikeOps(cast<MemrefValue>(buffer)));
  });

  ScalarBuilder b(loop);
  Values extents = llvm::map_to_vector(loop.getUpperBound(b),
                                       [&](Value x) { return b.max(x, 0); });
  Value count = b.product(extents);
  Value size = b.index(0);
  for (Value buffer : *buffers)
    size = b.add(size, getBufferSize(b, buffer));
  Value itemCost =
      b.divUnsigned(b.mul(size, kCostPerWrittenByte), b.max(count, 1));

  buildTask(b, symbols, count, itemCost, [&](Value begin, Value end) {
    b.forRange(begin, end, 1, {}, [&](Value item, ValueRange) {
      IRMapping mapping;
      mapping.map(loop.getInductionVars(), b.delinearize(item, extents));
      for (Operation &op : loop.getBody()->without_terminator())
        b.clone(op, mapping);
      return Values();
    });
  });
  loop.erase();
}

/// Returns the vector that holds all of `buffer`, if it is a few bytes.
static VectorType getSmallVectorType(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || type.getRank() != 1 || !type.getElementType().isInteger(8) ||
      type.getDimSize(0) <= 0 || type.getDimSize(0) > kCacheLineSize)
    return nullptr;
  return VectorType::get(type.getShape(), type.getElementType());
}

/// A copy of one contiguous row stays a memcpy, and any other becomes a kernel.
/// A few bytes move as a vector: LLVM would merge their memcpy with one of any
/// size in the other arm of a branch, and then call the library for both.
static void scheduleCopy(memref::CopyOp copy) {
  auto isOneRow = [](Value buffer) {
    auto type = dyn_cast<MemRefType>(buffer.getType());
    return !type || type.getRank() == 0 ||
           (type.getRank() == 1 && type.isLastDimUnitStride());
  };
  ScalarBuilder b(copy);
  if (!isOneRow(copy.getSource()) || !isOneRow(copy.getTarget())) {
    linalg::makeMemRefCopyOp(b, copy.getLoc(), copy.getSource(),
                             copy.getTarget());
  } else if (VectorType type = getSmallVectorType(copy.getSource())) {
    Value start = b.index(0);
    Value bytes = vector::LoadOp::create(b, type, copy.getSource(), start);
    vector::StoreOp::create(b, bytes, copy.getTarget(), start);
  } else {
    return;
  }
  copy.erase();
}

static LogicalResult scheduleLinalg(linalg::LinalgOp op, CacheSizes caches,
                                    SymbolTable &symbols) {
  IRRewriter rewriter(op);
  auto generic = dyn_cast<linalg::GenericOp>(op.getOperation());
  if (!generic)
    generic = linalg::generalizeNamedOp(rewriter, op).value_or(nullptr);
  if (generic)
    op = generic;

  rewriter.setInsertionPoint(op);
  std::optional<KernelInfo> kernel =
      generic ? KernelInfo::analyze(generic) : std::nullopt;
  if (kernel)
    buildLoopNest(*kernel, caches, symbols);
  else if (!op.hasPureBufferSemantics() ||
           failed(linalg::linalgOpToLoops(rewriter, op)))
    return op.emitOpError("cannot be lowered to loops");
  op.erase();
  return success();
}

template <typename OpT>
static SmallVector<OpT> collect(ModuleOp module) {
  SmallVector<OpT> ops;
  module.walk([&](OpT op) { ops.push_back(op); });
  return ops;
}

namespace {
struct ScheduleForCpuPass
    : tweeze::impl::ScheduleForCpuPassBase<ScheduleForCpuPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    // These go first, while the effects of what they hold are still known.
    for (scf::ForallOp loop : collect<scf::ForallOp>(module))
      if (!loop->getParentOfType<scf::ForallOp>())
        scheduleForall(loop, symbols);
    module.walk(scheduleCopy);
    for (linalg::LinalgOp op : collect<linalg::LinalgOp>(module))
      if (failed(scheduleLinalg(op, {coreCacheSize, sharedCacheSize}, symbols)))
        return signalPassFailure();
  }
};
} // namespace
