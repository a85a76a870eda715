//===- AddressChecks.cpp - AddressSanitizer in generated code -------------===//

#include "Codegen/LLVM/AddressChecks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"

using namespace llvm;

/// The pass gives no red zone to a constant that is aligned further than this.
static constexpr Align kMaxConstantAlignment = Align::Constant<32>();

/// Given an alignment, the pass looks only at the 8 bytes in which a small
/// access starts; and the constants are about to lose some of theirs. Streaming
/// stores and atomics cannot do without it.
static void forgetAlignment(Instruction &access) {
  if (auto *load = dyn_cast<LoadInst>(&access); load && !load->isAtomic())
    load->setAlignment(Align());
  if (auto *store = dyn_cast<StoreInst>(&access);
      store && !store->isAtomic() &&
      !store->hasMetadata(LLVMContext::MD_nontemporal))
    store->setAlignment(Align());
  if (auto *call = dyn_cast<IntrinsicInst>(&access))
    for (unsigned i = 0; i < call->arg_size(); ++i)
      call->removeParamAttr(i, Attribute::Alignment);
}

void mlir::tweeze::addAddressChecks(Module &module) {
  for (GlobalVariable &global : module.globals())
    if (global.getAlign().valueOrOne() > kMaxConstantAlignment)
      global.setAlignment(kMaxConstantAlignment);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr(Attribute::SanitizeAddress);
    for (Instruction &instruction : instructions(function))
      forgetAlignment(instruction);
  }

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerFunctionAnalyses(functions);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  AddressSanitizerOptions options;
  // A check that is inlined skips the bytes between an access's first and last.
  options.InstrumentationWithCallsThreshold = 0;
  // Collecting unused constants takes a linker, which the JIT is not.
  AddressSanitizerPass(options, /*UseGlobalGC=*/false,
                       /*UseOdrIndicator=*/false)
      .run(module, modules);
}
