//===- EmitKernels.cpp - GPU kernels as PTX or a cubin --------------------===//

#include "Compiler/Emitters.h"
#include "JIT/LowerProgram.h"
#include "tweeze/Codegen/GPU/KernelImage.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

Expected<std::string> mlir::tweeze::emitPtx(ModuleOp module,
                                            const EmitOptions &options) {
  if (failed(lowerProgram(module, {Device::Cuda, options.chip})))
    return createStringError("the program cannot be compiled for a GPU");
  return getPtx(module).str();
}

static Expected<std::string> findPtxas() {
  for (StringRef variable : {"CUDA_HOME", "CUDA_PATH"})
    if (std::optional<std::string> root = sys::Process::GetEnv(variable))
      if (auto path = sys::findProgramByName("ptxas", {*root + "/bin"}))
        return *path;
  if (auto path = sys::findProgramByName("ptxas"))
    return *path;
  return createStringError(
      "--emit=cubin needs the CUDA toolkit's ptxas, which is neither under "
      "CUDA_HOME nor on PATH; --emit=ptx needs no toolkit");
}

/// Returns the chip that `ptx` is for.
static StringRef getChip(StringRef ptx) {
  return ptx.split(".target ").second.take_until([](char c) {
    return c == ',' || c == '\n';
  });
}

Expected<std::string> mlir::tweeze::emitCubin(ModuleOp module,
                                              const EmitOptions &options) {
  Expected<std::string> ptxas = findPtxas();
  if (!ptxas)
    return ptxas;
  Expected<std::string> ptx = emitPtx(module, options);
  if (!ptx)
    return ptx;

  return runTool(*ptxas, *ptx, "ptx", {"--gpu-name", getChip(*ptx)});
}
