//===- Prefetcher.h - Fetching reads ahead of time --------------*- C++ -*-===//
//
// A CPU cannot guess an address that comes from data. Such addresses are
// computed for a later iteration, by repeating the part of the body that gives
// them. Among those scattered reads it also loses track of the *streams*, the
// reads that walk through a buffer in order, so these are prefetched too.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_PREFETCH_PREFETCHER_H
#define TWEEZE_LIB_CODEGEN_CPU_PREFETCH_PREFETCHER_H

#include "Codegen/BodyEmitter.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tweeze {

/// Prefetches for a kernel.
class Prefetcher {
public:
  /// Tables of up to `cacheSize` bytes are left to the cache. `rowSize` is the
  /// extent of the row loop, if there is one.
  Prefetcher(ScalarBuilder &b, const KernelInfo &kernel, int64_t cacheSize,
             Value rowSize, Value numRows);

  /// Returns whether some table may be large enough to prefetch from.
  bool isNeeded() const { return !loads.empty() || !scans.empty(); }
  /// Returns whether one is, and there are rows enough, at run time.
  Value getCondition() const { return hasLargeTable; }
  /// Returns how many rows ahead to prefetch from tables.
  Value getDistance() const { return distance; }

  /// Prefetches from tables for the iteration at `coordinates`, which must
  /// exist.
  void emitForTables(ArrayRef<Value> coordinates);
  /// Prefetches the rows that the iteration at `coordinates` will read, whose
  /// per-row part `body` has emitted.
  void emitForRow(const BodyEmitter &body, ArrayRef<Value> coordinates);
  /// Prefetches the streams along `loop`, well ahead of `coordinates`.
  void emitForStreams(ArrayRef<Value> coordinates, unsigned loop);

private:
  bool addTable(Value buffer);
  void findLoads();
  void findScans();
  void prefetchRow(memref::LoadOp load, Values indices);

  ScalarBuilder &b;
  const KernelInfo &kernel;
  SmallVector<memref::LoadOp> loads;
  /// The buffers that hold strings, each with where a row starts to scan it.
  SetVector<std::pair<Value, Value>> scans;
  int64_t cacheSize;
  Value hasLargeTable;
  /// How many elements of each row to prefetch.
  Value span;
  Value distance;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_PREFETCH_PREFETCHER_H
