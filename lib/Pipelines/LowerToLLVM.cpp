//===- LowerToLLVM.cpp - The CPU pipeline ---------------------------------===//

#include "Pipelines/Stages.h"
#include "mlir/Pass/PassRegistry.h"
#include "tweeze/Codegen/Passes.h"
#include "tweeze/Pipelines/Pipelines.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace mlir;
using namespace mlir::tweeze;

/// Takes each setting from the options, or else from the host if it tells.
static ScheduleForCpuPassOptions getTuning(const LowerToLLVMOptions &options) {
  ScheduleForCpuPassOptions tuning;
  auto update = [](int64_t &size, int64_t known) {
    if (known > 0)
      size = known;
  };
#ifdef _SC_LEVEL3_CACHE_SIZE
  update(tuning.coreCacheSize, sysconf(_SC_LEVEL2_CACHE_SIZE));
  // A server reports the sum over all its dies, of which a core has one.
  update(tuning.sharedCacheSize,
         std::min<int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE),
                           tuning.sharedCacheSize));
#endif
  llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  if (features.lookup("avx512f"))
    tuning.vectorSize = 64;
  else if (features.lookup("avx2"))
    tuning.vectorSize = 32;
  // Intel's servers before Ice Lake stream more slowly than they store.
  if (features.lookup("avx512f") && !features.lookup("avx512vbmi2"))
    tuning.sharedCacheSize = std::numeric_limits<int64_t>::max();
  // AMD's processors, which alone have SSE4a, store faster without the help.
  tuning.prefetchResults = options.prefetchResults || !features.lookup("sse4a");
  update(tuning.vectorSize, options.vectorSize);
  update(tuning.coreCacheSize, options.coreCacheSize);
  update(tuning.sharedCacheSize, options.sharedCacheSize);
  return tuning;
}

void tweeze::buildLowerToLLVMPipeline(OpPassManager &pm,
                                      const LowerToLLVMOptions &options) {
  addLoweringToBuffers(pm, Target::Cpu);
  pm.addPass(createScheduleForCpuPass(getTuning(options)));
  addCleanup(pm);
  addLoweringOfHostCode(pm, options.entryPrefix);
}

void tweeze::registerLowerToLLVMPipeline() {
  PassPipelineRegistration<LowerToLLVMOptions>(
      "tweeze-lower-to-llvm",
      "Fuse, tune for a CPU and lower to the LLVM dialect",
      buildLowerToLLVMPipeline);
}
