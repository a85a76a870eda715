//===- Cpu.h - What the schedule knows of its target ------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_CPU_H
#define TWEEZE_LIB_CODEGEN_CPU_CPU_H

#include <cstdint>

namespace mlir::tweeze {

/// Rows are handled a cache line at a time. LLVM splits such a vector into as
/// many registers as the target needs.
constexpr int64_t kCacheLineSize = 64;

struct Cpu {
  int64_t coreCacheSize;
  int64_t sharedCacheSize;
  /// Whether it has gather instructions that beat scalar loads.
  bool hasGathers;
  /// Whether it gains from prefetching the lines that it is about to write.
  bool prefetchesResults;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_CPU_H
