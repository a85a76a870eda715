//===- Prefetcher.h - Fetching indirect reads ahead of time -----*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_PREFETCHER_H
#define TWEEZE_LIB_CODEGEN_CPU_PREFETCHER_H

#include "Codegen/KernelInfo.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::tweeze {

/// A CPU cannot guess an address that comes from data. This computes such
/// addresses for a later row, by repeating the part of the body that gives
/// them.
class Prefetcher {
public:
  /// Tables of up to `cacheSize` bytes are left to the cache. `rowSize` is the
  /// extent of the row loop, if there is one.
  Prefetcher(ScalarBuilder &b, const KernelInfo &kernel, int64_t cacheSize,
             Value rowSize);

  /// Returns whether some table may be large enough to prefetch from.
  bool isNeeded() const { return !loads.empty(); }
  /// Returns whether one is, at run time.
  Value getCondition() const { return hasLargeTable; }
  /// Returns how many rows ahead to prefetch.
  Value getDistance() const { return distance; }

  /// Prefetches for the iteration at `coordinates`, which must exist.
  void emit(ArrayRef<Value> coordinates);

private:
  ScalarBuilder &b;
  const KernelInfo &kernel;
  SmallVector<memref::LoadOp> loads;
  Value hasLargeTable;
  /// How many elements of each row to prefetch.
  Value span;
  Value distance;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_PREFETCHER_H
