//===- Executable.cpp - Compiling and loading a module --------------------===//

#include "tweeze/JIT/Executable.h"

#include "Codegen/LLVM/AddressChecks.h"
#include "Codegen/LLVM/Optimize.h"
#include "Frontend/ProgramReader.h"
#include "JIT/ForkBarrier.h"
#include "JIT/GpuStream.h"
#include "JIT/LoadedModule.h"
#include "JIT/ReadSignature.h"
#include "Runtime/Sanitized.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "tweeze/Codegen/GPU/KernelImage.h"
#include "tweeze/Runtime/Cuda/Runtime.h"
#include "tweeze/Runtime/Cuda/Simulator.h"
#include "tweeze/Runtime/FloatMode.h"
#include "tweeze/Runtime/Runtime.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace mlir;
using namespace mlir::tweeze;
using llvm::Error;
using llvm::Expected;
using tweeze::detail::EntryPoint;
using tweeze::detail::LoadedModule;

static LogicalResult readEntryPoints(ModuleOp module, LoadedModule &loaded) {
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() && !function.symbolKnownUseEmpty(module))
      return function.emitError("@")
             << function.getName() << " is called, but has no body";
    if (!function.isPublic())
      continue;
    FailureOr<Signature> signature = readSignature(function);
    if (failed(signature))
      return failure();
    loaded.entryPoints.push_back({function.getName().str(), *signature});
  }
  return success();
}

static LogicalResult lower(ModuleOp module, const std::string &chip,
                           LoadedModule &loaded) {
  FailureOr<StatusLayout> status =
      lowerProgram(module, {loaded.device, chip, Cpu::describeHost()});
  if (failed(status))
    return failure();
  loaded.statusSize = status->size;
  loaded.failureSites = std::move(status->sites);
  return success();
}

static Expected<std::unique_ptr<llvm::TargetMachine>> createHostMachine() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    // LLVM calls these for what a CPU lacks, such as rounding to f16. In a
    // plugin or a Python module, they are loaded but hidden from the JIT.
    for (const char *library : {"libgcc_s.so.1", "libm.so.6"})
      llvm::sys::DynamicLibrary::LoadLibraryPermanently(library);
  });
  auto builder = llvm::orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  return builder->createTargetMachine();
}

static llvm::orc::SymbolMap
getRuntimeSymbols(llvm::orc::MangleAndInterner intern) {
  llvm::orc::SymbolMap symbols;
  auto add = [&](StringRef name, auto *function) {
    symbols[intern(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                             llvm::JITSymbolFlags::Exported};
  };
  add("tweezeRtAllocate", tweezeRtAllocate);
  add("tweezeRtCudaCopy", tweezeRtCudaCopy);
  add("tweezeRtCudaDownload", tweezeRtCudaDownload);
  add("tweezeRtCudaGetConstant", tweezeRtCudaGetConstant);
  add("tweezeRtCudaGetMaxBlocks", tweezeRtCudaGetMaxBlocks);
  add("tweezeRtCudaLaunch", tweezeRtCudaLaunch);
  add("tweezeRtCudaUpload", tweezeRtCudaUpload);
  add("tweezeRtDeallocate", tweezeRtDeallocate);
  add("tweezeRtGetHashSeed", tweezeRtGetHashSeed);
  add("tweezeRtIsInterrupted", tweezeRtIsInterrupted);
  add("tweezeRtParallelFor", tweezeRtParallelFor);
  add("tweezeRtPoll", tweezeRtPoll);
  add("tweezeRtSimAccess", tweezeRtSimAccess);
  return symbols;
}

static Error load(ModuleOp module, LoadedModule &loaded) {
  Expected<std::unique_ptr<llvm::TargetMachine>> machine = createHostMachine();
  if (!machine)
    return machine.takeError();
  auto transform = [&, host = machine->get()](llvm::Module *code) -> Error {
    // The engine's own wrappers would have everything compiled twice.
    for (llvm::Function &function : llvm::make_early_inc_range(*code))
      if (function.getName().starts_with("_mlir_") && function.use_empty())
        function.eraseFromParent();
    optimizeHostCode(*code, *host);
    // The kernels come in afterwards, to stay as they were optimised for a GPU.
    if (loaded.device == Device::CudaSim)
      if (Error error = linkSimulatedKernels(*code))
        return error;
    if constexpr (runtime::kIsSanitized)
      addAddressChecks(*code);
    return Error::success();
  };

  ExecutionEngineOptions options;
  options.transformer = transform;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  Expected<std::unique_ptr<ExecutionEngine>> engine =
      ExecutionEngine::create(module, options, std::move(*machine));
  if (!engine)
    return engine.takeError();
  loaded.engine = std::move(*engine);
  loaded.engine->registerSymbols(getRuntimeSymbols);

  for (EntryPoint &entry : loaded.entryPoints) {
    Expected<void *> address =
        loaded.engine->lookup((kEntryPrefix + entry.name).str());
    if (!address)
      return address.takeError();
    entry.code = reinterpret_cast<decltype(entry.code)>(*address);
  }
  if constexpr (runtime::kIsSanitized)
    loaded.engine->initialize();
  return Error::success();
}

Expected<Executable> Executable::compile(StringRef source,
                                         const CompileOptions &options) {
  ForkBarrier forkBarrier;
  // LLVM folds some functions by calling the C library's.
  runtime::DefaultFloatMode floatMode;
  Expected<std::string> chip =
      options.device == Device::Cpu ? "" : detail::findChip(options.device);
  if (!chip)
    return chip.takeError();

  ProgramReader reader;
  auto loaded = std::make_shared<LoadedModule>();
  loaded->device = options.device;
  OwningOpRef<ModuleOp> module = reader.read(source, options.sourceName);
  if (module && succeeded(readEntryPoints(*module, *loaded)) &&
      succeeded(lower(*module, *chip, *loaded))) {
    Error error = load(*module, *loaded);
    if (!error)
      return Executable(std::move(loaded));
    emitError(module->getLoc(), toString(std::move(error)));
  }
  return llvm::make_error<CompileError>(reader.getDiagnostics());
}

Expected<Executable> Executable::compile(ModuleOp module,
                                         const CompileOptions &options) {
  // Going through bytecode leaves the caller's context as it is.
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (failed(writeBytecodeToFile(module, stream)))
    return llvm::make_error<CompileError>("the module cannot be serialized");
  return compile(bytecode, options);
}

std::vector<Function> Executable::getFunctions() const {
  std::vector<Function> functions;
  functions.reserve(module->entryPoints.size());
  for (const EntryPoint &entry : module->entryPoints)
    functions.push_back(Function(module, entry));
  return functions;
}

Expected<Function> Executable::getFunction(StringRef name) const {
  SmallVector<std::string> names;
  for (const EntryPoint &entry : module->entryPoints) {
    if (entry.name == name)
      return Function(module, entry);
    names.push_back("@" + entry.name);
  }
  return llvm::make_error<ArgumentError>(
      "there is no public function @" + name + "; the module has " +
      (names.empty() ? "none" : llvm::join(names, ", ")));
}
