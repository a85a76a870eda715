//===- EmitKernels.cpp - GPU kernels as PTX or a cubin --------------------===//

#include "Emitters.h"
#include "tweeze/Codegen/GPU/KernelImage.h"
#include "tweeze/Pipelines/Pipelines.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

Expected<std::string> mlir::tweeze::emitPtx(ModuleOp module,
                                            const EmitOptions &options) {
  PassManager passes(module.getContext());
  LowerToNVVMOptions pipelineOptions;
  if (!options.chip.empty())
    pipelineOptions.chip = options.chip;
  buildLowerToNVVMPipeline(passes, pipelineOptions);
  if (failed(passes.run(module)))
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

  SmallString<128> folder;
  if (std::error_code code = sys::fs::createUniqueDirectory("tweeze", folder))
    return createStringError(code, "cannot create a temporary folder: " +
                                       code.message());
  scope_exit removeFolder([&] { (void)sys::fs::remove_directories(folder); });
  std::string input = (folder + "/kernels.ptx").str();
  std::string output = (folder + "/kernels.cubin").str();
  if (Error error = writeToOutput(input, [&](raw_ostream &os) {
        os << *ptx;
        return Error::success();
      }))
    return error;

  if (sys::ExecuteAndWait(*ptxas, {*ptxas, "--gpu-name", getChip(*ptx), input,
                                   "--output-file", output}) != 0)
    return createStringError(*ptxas + " failed");
  auto cubin = MemoryBuffer::getFile(output);
  if (!cubin)
    return createFileError(output, cubin.getError());
  return (*cubin)->getBuffer().str();
}
