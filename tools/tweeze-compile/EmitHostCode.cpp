//===- EmitHostCode.cpp - LLVM IR, an object file or a shared library -----===//

#include "Codegen/LLVM/AddressChecks.h"
#include "Codegen/LLVM/Optimize.h"
#include "Exports.h"
#include "Runtime/Sanitized.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "tweeze/Codegen/GPU/KernelImage.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace mlir::tweeze;
using mlir::ModuleOp;

static Expected<std::unique_ptr<TargetMachine>>
createMachine(const std::string &cpu) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto builder = orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  builder->setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  Expected<std::unique_ptr<TargetMachine>> host =
      builder->createTargetMachine();
  if (!host || cpu == "native")
    return host;

  const MCSubtargetInfo &known = *(*host)->getMCSubtargetInfo();
  const Triple &triple = builder->getTargetTriple();
  bool isValid = known.isCPUStringValid(cpu);
  // LLVM also knows the 32-bit processors, and aborts on them.
  if (isValid && triple.isX86()) {
    std::unique_ptr<MCSubtargetInfo> named(
        (*host)->getTarget().createMCSubtargetInfo(triple, cpu, ""));
    isValid = named->checkFeatures("+64bit");
  }
  if (!isValid)
    return createStringError(
        "--cpu is '" + cpu + "', which is no processor of " +
        triple.getArchName() + "; `llc -mcpu=help` lists them");
  builder->setCPU(cpu).setFeatures("");
  return builder->createTargetMachine();
}

static Hardware getHardware(const EmitOptions &options,
                            const TargetMachine &machine) {
  if (!options.chip.empty())
    return {options.simulate ? Device::CudaSim : Device::Cuda, options.chip};
  auto has = [&](StringRef feature) {
    return machine.getTargetTriple().isX86() &&
           machine.getMCSubtargetInfo()->checkFeatures(feature);
  };
  int64_t vectorSize = has("+avx512f") ? 64 : has("+avx2") ? 32 : 16;
  return {Device::Cpu, /*chip=*/"", vectorSize};
}

/// Compiles `module`, and returns it as an object file or as LLVM's text.
static Expected<std::string>
compile(ModuleOp module, const EmitOptions &options, bool asObject) {
  Expected<std::unique_ptr<TargetMachine>> created = createMachine(options.cpu);
  if (!created)
    return created.takeError();
  TargetMachine &machine = **created;
  Expected<std::vector<Export>> exports = readExports(module, options.prefix);
  if (!exports)
    return exports.takeError();

  FailureOr<StatusLayout> status =
      lowerProgram(module, getHardware(options, machine));
  LLVMContext context;
  std::unique_ptr<Module> code;
  if (succeeded(status))
    code = mlir::translateModuleToLLVMIR(module, context);
  if (!code)
    return createStringError("the program cannot be compiled");
  code->setTargetTriple(machine.getTargetTriple());
  code->setDataLayout(machine.createDataLayout());
  code->setPICLevel(PICLevel::BigPIC);
  defineExports(*code, *status, *exports, options);
  // So that the text alone says what it is for.
  for (llvm::Function &function : *code)
    if (!function.isDeclaration()) {
      function.addFnAttr("target-cpu", machine.getTargetCPU());
      function.addFnAttr("target-features", machine.getTargetFeatureString());
    }
  if (options.simulate)
    if (Error error = linkSimulatedKernels(*code))
      return error;
  optimizeHostCode(*code, machine);
  if constexpr (runtime::kIsSanitized)
    addAddressChecks(*code);

  SmallString<0> output;
  raw_svector_ostream os(output);
  legacy::PassManager passes;
  if (!asObject)
    os << *code;
  else if (machine.addPassesToEmitFile(passes, os, nullptr,
                                       CodeGenFileType::ObjectFile))
    return createStringError("LLVM cannot write an object file for this host");
  passes.run(*code);
  return output.str().str();
}

Expected<std::string> mlir::tweeze::emitLlvm(ModuleOp module,
                                             const EmitOptions &options) {
  return compile(module, options, /*asObject=*/false);
}

Expected<std::string> mlir::tweeze::emitObject(ModuleOp module,
                                               const EmitOptions &options) {
  return compile(module, options, /*asObject=*/true);
}

static Expected<std::string> findLinker() {
  SmallVector<std::string> names = {"c++", "clang++-22", "clang++", "g++"};
  if (std::optional<std::string> chosen = sys::Process::GetEnv("CXX");
      chosen && !chosen->empty())
    names = {*chosen};
  for (const std::string &name : names)
    if (auto path = sys::findProgramByName(name))
      return *path;
  return createStringError(
      "--emit=shared links with a C++ compiler, but found no " +
      join(names, ", ") + "; set CXX, or use --emit=object");
}

/// The runtime is in the `lib` folder beside this program's `bin`.
static std::string findRuntime() {
  SmallString<128> path(sys::fs::getMainExecutable(nullptr, nullptr));
  sys::path::remove_filename(path);
  sys::path::append(path, "..", "lib", "libTweezeAot.a");
  return path.str().str();
}

Expected<std::string> mlir::tweeze::emitShared(ModuleOp module,
                                               const EmitOptions &options) {
  Expected<std::string> linker = findLinker();
  if (!linker)
    return linker;
  Expected<std::string> object = emitObject(module, options);
  if (!object)
    return object;
  std::string runtime = findRuntime();
  // Each library has a hidden runtime of its own, whose threads outlive
  // dlclose.
  return runTool(
      *linker, *object, "o",
      {"-shared", runtime, "-pthread", "-ldl", "-lm",
       "-Wl,--exclude-libs,ALL,--gc-sections,--as-needed,-z,nodelete"});
}
