//===- Stages.h - What the pipelines of all targets share -------*- C++ -*-===//

#ifndef TWEEZE_LIB_PIPELINES_STAGES_H
#define TWEEZE_LIB_PIPELINES_STAGES_H

#include "Codegen/CPU/Cpu.h"
#include "mlir/Pass/PassManager.h"
#include "tweeze/Conversion/Passes.h"

namespace mlir::tweeze {

/// The whole of `--tweeze-lower-to-llvm`, for any processor.
void buildCpuPipeline(OpPassManager &pm, const Cpu &cpu, StringRef entryPrefix);

/// From Tweeze's ops to fused kernels on buffers, which are freed.
void addLoweringToBuffers(OpPassManager &pm, Target target);

/// From loops on buffers to the LLVM dialect, with entry points.
void addLoweringOfHostCode(OpPassManager &pm, StringRef entryPrefix);

/// Canonicalizes, and shares what is computed twice.
void addCleanup(OpPassManager &pm);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_PIPELINES_STAGES_H
