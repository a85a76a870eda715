//===- Cpu.cpp - What the schedule knows of its target --------------------===//

#include "Codegen/CPU/Cpu.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

#include <limits>
#include <unistd.h>

using namespace mlir::tweeze;

/// The size of a shared cache that no result exceeds, so that none is streamed.
static constexpr int64_t kBoundless = std::numeric_limits<int64_t>::max();

Cpu Cpu::describe(llvm::function_ref<bool(llvm::StringRef)> hasFeature) {
  Cpu cpu;
  cpu.vectorSize = hasFeature("avx512f") ? 64 : hasFeature("avx2") ? 32 : 16;
  cpu.coreCacheSize = cpu.vectorSize == 32 ? 512 << 10 : 1 << 20;
  // Intel's servers before Ice Lake stream more slowly than they store.
  bool streamsSlowly = hasFeature("avx512f") && !hasFeature("avx512vbmi2");
  cpu.sharedCacheSize = streamsSlowly ? kBoundless : 32 << 20;
  // AMD's processors, which alone have SSE4a, store faster without the help.
  cpu.prefetchesResults = !hasFeature("sse4a");
  return cpu;
}

Cpu Cpu::describeHost() {
  llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  Cpu cpu =
      describe([&](llvm::StringRef name) { return features.lookup(name); });
#ifdef _SC_LEVEL3_CACHE_SIZE
  if (int64_t size = sysconf(_SC_LEVEL2_CACHE_SIZE); size > 0)
    cpu.coreCacheSize = size;
  // A server reports the sum over all its dies, of which a core has one.
  if (int64_t size = sysconf(_SC_LEVEL3_CACHE_SIZE);
      size > 0 && cpu.sharedCacheSize != kBoundless)
    cpu.sharedCacheSize = std::min(size, cpu.sharedCacheSize);
#endif
  return cpu;
}
