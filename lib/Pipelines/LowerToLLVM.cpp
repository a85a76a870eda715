//===- LowerToLLVM.cpp - The CPU pipeline ---------------------------------===//

#include "Pipelines/Stages.h"
#include "mlir/Pass/PassRegistry.h"
#include "tweeze/Codegen/Passes.h"
#include "tweeze/Pipelines/Pipelines.h"

using namespace mlir;
using namespace mlir::tweeze;

void tweeze::buildCpuPipeline(OpPassManager &pm, const Cpu &cpu,
                              StringRef entryPrefix) {
  addLoweringToBuffers(pm, Target::Cpu);
  pm.addPass(createScheduleForCpuPass({cpu.coreCacheSize, cpu.sharedCacheSize,
                                       cpu.vectorSize, cpu.prefetchesResults}));
  addCleanup(pm);
  addLoweringOfHostCode(pm, entryPrefix);
}

void tweeze::buildLowerToLLVMPipeline(OpPassManager &pm,
                                      const LowerToLLVMOptions &options) {
  Cpu cpu = Cpu::describeHost();
  auto update = [](int64_t &size, int64_t given) {
    if (given > 0)
      size = given;
  };
  update(cpu.vectorSize, options.vectorSize);
  update(cpu.coreCacheSize, options.coreCacheSize);
  update(cpu.sharedCacheSize, options.sharedCacheSize);
  cpu.prefetchesResults |= options.prefetchResults;
  buildCpuPipeline(pm, cpu, options.entryPrefix);
}

void tweeze::registerLowerToLLVMPipeline() {
  PassPipelineRegistration<LowerToLLVMOptions>(
      "tweeze-lower-to-llvm",
      "Fuse, tune for a CPU and lower to the LLVM dialect",
      buildLowerToLLVMPipeline);
}
