//===- Cpu.h - What the schedule knows of its target ------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_CPU_H
#define TWEEZE_LIB_CODEGEN_CPU_CPU_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace mlir::tweeze {

/// Rows are handled a cache line at a time. LLVM splits such a vector into as
/// many registers as the target needs.
constexpr int64_t kCacheLineSize = 64;

struct Cpu {
  int64_t coreCacheSize;
  int64_t sharedCacheSize;
  /// Bytes in the widest register.
  int64_t vectorSize;
  /// Whether it gains from prefetching the lines that it is about to write.
  bool prefetchesResults;

  /// Describes a processor by the features that LLVM knows it to have. Its
  /// caches are taken to be the usual ones of its kind.
  static Cpu describe(llvm::function_ref<bool(llvm::StringRef)> hasFeature);
  /// Describes the processor that this runs on.
  static Cpu describeHost();

  /// Before AVX-512, many processors gather no faster than scalar loads do.
  bool hasGathers() const { return vectorSize >= 64; }
  /// Whether checks and addresses are found faster with a row in each lane.
  bool hasWideVectors() const { return vectorSize >= 32; }
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_CPU_H
