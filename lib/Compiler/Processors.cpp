//===- Processors.cpp - What host code is compiled for --------------------===//

#include "Compiler/Processors.h"

#include "Runtime/Aot/CpuFeatures.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace mlir::tweeze;

static Error checkName(StringRef cpu, const TargetMachine &host) {
  const Triple &triple = host.getTargetTriple();
  bool isValid = host.getMCSubtargetInfo()->isCPUStringValid(cpu);
  // LLVM also knows the 32-bit processors, and aborts on them.
  if (isValid && triple.isX86()) {
    std::unique_ptr<MCSubtargetInfo> named(
        host.getTarget().createMCSubtargetInfo(triple, cpu, ""));
    isValid = named->checkFeatures("+64bit");
  }
  if (isValid)
    return Error::success();
  return createStringError("--cpu is '" + cpu + "', which is no processor of " +
                           triple.getArchName() +
                           "; `llc -mcpu=help` lists them");
}

static Expected<std::unique_ptr<TargetMachine>>
createMachine(StringRef cpu, StringRef extraFeatures) {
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
  if (Error error = checkName(cpu, **host))
    return std::move(error);
  builder->setCPU(cpu.str()).setFeatures(extraFeatures);
  return builder->createTargetMachine();
}

static Expected<Processor> getProcessor(StringRef cpu,
                                        StringRef extraFeatures = "") {
  Processor processor;
  if (Error error =
          createMachine(cpu, extraFeatures).moveInto(processor.machine))
    return std::move(error);
  auto enabled = map_to_vector(
      processor.machine->getMCSubtargetInfo()->getEnabledProcessorFeatures(),
      [](const SubtargetFeatureKV &feature) { return StringRef(feature.Key); });
  auto has = [&](StringRef feature) { return is_contained(enabled, feature); };
  processor.description =
      cpu == "native" ? Cpu::describeHost() : Cpu::describe(has);
  SmallVector<StringRef> needed;
  for (StringRef feature : runtime::aot::getCheckedFeatures())
    if (has(feature))
      needed.push_back(feature);
  processor.features = join(needed, ",");
  return processor;
}

#ifdef __x86_64__
/// The widest leaves out the first processors with AVX-512, which slow their
/// clock for it.
static constexpr std::pair<StringLiteral, StringLiteral> kPortable[] = {
    {"x86-64", ""}, {"x86-64-v3", ""}, {"x86-64-v4", "+avx512vbmi2"}};
#else
static constexpr std::pair<StringLiteral, StringLiteral> kPortable[] = {
    {"generic", ""}};
#endif

Expected<Processor> mlir::tweeze::getBaselineProcessor() {
  return getProcessor(kPortable[0].first);
}

Expected<std::vector<Processor>>
mlir::tweeze::getProcessors(const EmitOptions &options) {
  SmallVector<std::pair<StringRef, StringRef>> names(std::begin(kPortable),
                                                     std::end(kPortable));
  if (!options.cpu.empty())
    names = {{options.cpu, ""}};
  // Code that only launches kernels has no use for vectors.
  if (!options.chip.empty())
    names.truncate(1);
  std::vector<Processor> processors;
  for (auto [cpu, extraFeatures] : names)
    if (Error error = getProcessor(cpu, extraFeatures)
                          .moveInto(processors.emplace_back()))
      return std::move(error);
  return processors;
}
