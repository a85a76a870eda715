//===- LowerToLLVM.cpp - The CPU pipeline ---------------------------------===//

#include "Pipelines/Stages.h"
#include "mlir/Pass/PassRegistry.h"
#include "tweeze/Codegen/Passes.h"
#include "tweeze/Pipelines/Pipelines.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace mlir;
using namespace mlir::tweeze;

/// Takes each size from the options, or else from the host if it tells.
static ScheduleForCpuPassOptions getSizes(const LowerToLLVMOptions &options) {
  ScheduleForCpuPassOptions sizes;
  auto update = [](int64_t &size, int64_t known) {
    if (known > 0)
      size = known;
  };
#ifdef _SC_LEVEL3_CACHE_SIZE
  update(sizes.coreCacheSize, sysconf(_SC_LEVEL2_CACHE_SIZE));
  // A server reports the sum over all its dies, of which a core has one.
  update(
      sizes.sharedCacheSize,
      std::min<int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), sizes.sharedCacheSize));
#endif
  llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  if (features.lookup("avx512f"))
    sizes.vectorSize = 64;
  // Intel's servers before Ice Lake stream more slowly than they store.
  if (features.lookup("avx512f") && !features.lookup("avx512vbmi2"))
    sizes.sharedCacheSize = std::numeric_limits<int64_t>::max();
  update(sizes.vectorSize, options.vectorSize);
  update(sizes.coreCacheSize, options.coreCacheSize);
  update(sizes.sharedCacheSize, options.sharedCacheSize);
  return sizes;
}

void tweeze::buildLowerToLLVMPipeline(OpPassManager &pm,
                                      const LowerToLLVMOptions &options) {
  addLoweringToBuffers(pm, Target::Cpu);
  pm.addPass(createScheduleForCpuPass(getSizes(options)));
  addCleanup(pm);
  addLoweringOfHostCode(pm, options.entryPrefix);
}

void tweeze::registerLowerToLLVMPipeline() {
  PassPipelineRegistration<LowerToLLVMOptions>(
      "tweeze-lower-to-llvm",
      "Fuse, tune for a CPU and lower to the LLVM dialect",
      buildLowerToLLVMPipeline);
}
