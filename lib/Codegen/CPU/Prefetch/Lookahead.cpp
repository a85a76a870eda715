//===- Lookahead.cpp - Addresses of later iterations ----------------------===//

#include "Codegen/CPU/Prefetch/Lookahead.h"

#include "Codegen/CPU/Cpu.h"
#include "Codegen/KernelInfo.h"
#include "Support/Kernels.h"
#include "Support/Speculation.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::tweeze;

/// How far ahead a stream is fetched, in bytes.
static constexpr int64_t kStreamBytes = 2048;
/// The locality hint that fetches no nearer than L2. L1 can wait for far fewer
/// lines at once, which halves the speed of random reads on Zen 4.
static constexpr unsigned kSecondLevelCache = 2;

bool tweeze::mayRead(Operation *op) {
  return isRead(op) || op->getNumRegions() != 0;
}

bool tweeze::usesAny(Operation *op, ValueRange values) {
  return llvm::any_of(op->getOperands(),
                      [&](Value x) { return llvm::is_contained(values, x); });
}

bool tweeze::isRepeatable(Operation *op, Operation *scope, ValueRange carried) {
  if (op->getParentOp() != scope && !isHarmless(op))
    return false;
  return !op->walk([&](Operation *nested) {
              return usesAny(nested, carried) ||
                             isa<LoopLikeOpInterface>(nested)
                         ? WalkResult::interrupt()
                         : WalkResult::advance();
            }).wasInterrupted();
}

Values tweeze::repeat(ScalarBuilder &b, ValueRange values, Operation *scope,
                      IRMapping &mapping, ArrayRef<Value> coordinates) {
  for (Operation *op : getSortedSlice(values, scope)) {
    if (auto index = dyn_cast<linalg::IndexOp>(op))
      mapping.map(index.getResult(), coordinates[index.getDim()]);
    else if (!mapping.contains(op))
      b.clone(*op, mapping);
  }
  return llvm::map_to_vector(
      values, [&](Value x) { return mapping.lookupOrDefault(x); });
}

void tweeze::prefetch(ScalarBuilder &b, Value buffer, ValueRange indices) {
  memref::PrefetchOp::create(b, buffer, indices, /*isWrite=*/false,
                             kSecondLevelCache, /*isDataCache=*/true);
}

void tweeze::prefetchStream(ScalarBuilder &b, Value buffer, Value start,
                            int64_t count) {
  int64_t size = getElementSize(buffer);
  for (int64_t byte = 0; byte < count * size; byte += kCacheLineSize)
    prefetch(b, buffer, b.add(start, (kStreamBytes + byte) / size));
}

void tweeze::prefetchOutputs(ScalarBuilder &b, const KernelInfo &kernel,
                             const BodyEmitter &body) {
  for (unsigned output : kernel.getDataOutputs()) {
    Value buffer = kernel.getOp().getOutputs()[output];
    Values at = body.getIndices(output);
    at.back() = b.add(at.back(), kStreamBytes / getElementSize(buffer));
    prefetch(b, buffer, at);
  }
}
