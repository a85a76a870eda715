//===- SimulateKernels.cpp - From NVPTX kernels to host functions ---------===//
//
// The kernels arrive as they would enter the PTX generator, and keep every
// instruction. Only what a CPU lacks is replaced, and the checks are added.
//
//===----------------------------------------------------------------------===//

#include "Codegen/GPU/MathLibrary.h"
#include "tweeze/Codegen/GPU/KernelImage.h"
#include "tweeze/Runtime/Cuda/Simulator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include "llvm/Linker/Linker.h"

using namespace llvm;
using mlir::tweeze::runtime::cuda::ThreadRegisters;

/// Returns where ThreadRegisters keeps the register that `intrinsic` reads.
static std::optional<size_t> getRegisterOffset(StringRef intrinsic) {
  if (!intrinsic.consume_front("llvm.nvvm.read.ptx.sreg."))
    return std::nullopt;
  auto [name, axis] = intrinsic.split('.');
  auto offset = StringSwitch<std::optional<size_t>>(name)
                    .Case("tid", offsetof(ThreadRegisters, threadId))
                    .Case("ntid", offsetof(ThreadRegisters, blockSize))
                    .Case("ctaid", offsetof(ThreadRegisters, blockId))
                    .Case("nctaid", offsetof(ThreadRegisters, gridSize))
                    .Default(std::nullopt);
  if (offset)
    *offset += (axis.front() - 'x') * sizeof(uint32_t);
  return offset;
}

/// Returns whether `pointer` is to a thread's own variables or to a constant of
/// the module, which are real memory.
static bool isLocal(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, IsaPred<AllocaInst, GlobalVariable>);
}

/// Returns the product of the extents in the kernel's `nvvm.maxntid`, or 0.
static uint64_t getMaxBlockSize(const Function &kernel) {
  StringRef text = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
  if (text.empty())
    return 0;
  uint64_t size = 1;
  for (StringRef item : split(text, ','))
    if (uint64_t extent = 0; to_integer(item, extent))
      size *= extent;
  return size;
}

namespace {
class Retargeter {
public:
  explicit Retargeter(Module &module)
      : module(module), builder(module.getContext()),
        pointerType(builder.getPtrTy()), i64(builder.getInt64Ty()) {}

  /// Leaves the table of kernels as the only symbol that is not internal.
  Error run(StringRef tableName) {
    // One variable is enough: the simulator runs one thread at a time.
    registers = new GlobalVariable(
        module, pointerType, /*isConstant=*/false, GlobalValue::InternalLinkage,
        Constant::getNullValue(pointerType), "tweeze.registers");
    SmallVector<Function *> definitions;
    for (Function &function : module)
      if (!function.isDeclaration())
        definitions.push_back(&function);

    auto *entryType = StructType::get(pointerType, pointerType, i64);
    SmallVector<Constant *> entries;
    for (Function *function : definitions) {
      for (Instruction *instruction :
           to_vector(make_pointer_range(instructions(*function))))
        if (Error error = retarget(*instruction))
          return error;
      if (function->getCallingConv() == CallingConv::PTX_Kernel) {
        entries.push_back(ConstantStruct::get(
            entryType,
            builder.CreateGlobalString(function->getName(), "", 0, &module),
            buildThreadEntry(*function),
            builder.getInt64(getMaxBlockSize(*function))));
        function->setCallingConv(CallingConv::C);
      }
      // What the attributes say of the chip and of memory is no longer true.
      function->setAttributes({});
      function->setLinkage(GlobalValue::InternalLinkage);
    }
    entries.push_back(Constant::getNullValue(entryType));
    auto *tableType = ArrayType::get(entryType, entries.size());
    new GlobalVariable(module, tableType, /*isConstant=*/true,
                       GlobalValue::ExternalLinkage,
                       ConstantArray::get(tableType, entries), tableName);
    return Error::success();
  }

private:
  /// The memory behind a device address need not be aligned as that is, and a
  /// CPU reads past a narrow element that it takes to be aligned.
  template <typename AccessT>
  void checkAccess(AccessT &access, bool isStore) {
    check(access.getOperandUse(AccessT::getPointerOperandIndex()),
          getLoadStoreType(&access), access.getAlign(), isStore);
    if (!access.isAtomic())
      access.setAlignment(Align());
  }

  Error retarget(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    instruction.dropUnknownNonDebugMetadata();
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      checkAccess(*load, /*isStore=*/false);
    else if (auto *store = dyn_cast<StoreInst>(&instruction))
      checkAccess(*store, /*isStore=*/true);
    else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      check(update->getOperandUse(0), update->getType(), update->getAlign(),
            true);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      check(exchange->getOperandUse(0), exchange->getNewValOperand()->getType(),
            exchange->getAlign(), true);
    else if (auto *call = dyn_cast<CallInst>(&instruction))
      return retargetCall(*call);
    return Error::success();
  }

  Error retargetCall(CallInst &call) {
    if (auto *transfer = dyn_cast<MemTransferInst>(&call))
      check(transfer->getRawSourceUse(), transfer->getLength(),
            transfer->getSourceAlign().valueOrOne(), false);
    if (auto *write = dyn_cast<MemIntrinsic>(&call)) {
      check(write->getRawDestUse(), write->getLength(),
            write->getDestAlign().valueOrOne(), true);
      return Error::success();
    }

    StringRef callee = call.getCalledOperand()->getName();
    if (std::optional<size_t> offset = getRegisterOffset(callee)) {
      Value *address = builder.CreateConstGEP1_64(
          builder.getInt8Ty(), builder.CreateLoad(pointerType, registers),
          *offset);
      call.replaceAllUsesWith(builder.CreateLoad(call.getType(), address));
      call.eraseFromParent();
      return Error::success();
    }
    // A `cf.assert` that fails aborts, as on the CPU.
    if (callee == "__assertfail") {
      builder.CreateIntrinsic(Intrinsic::trap, {});
      call.eraseFromParent();
      return Error::success();
    }
    auto *intrinsic = dyn_cast<IntrinsicInst>(&call);
    if (!intrinsic) {
      call.setAttributes({});
      return Error::success();
    }
    if (intrinsic->getIntrinsicID() == Intrinsic::trap)
      return Error::success();
    if (callee.starts_with("llvm.nvvm.") ||
        (intrinsic->mayReadOrWriteMemory() &&
         !intrinsic->isAssumeLikeIntrinsic()))
      return createStringError("cuda-sim cannot run " + callee);
    return Error::success();
  }

  void check(Use &pointer, Type *type, Align alignment, bool isStore) {
    check(pointer,
          builder.getInt64(module.getDataLayout().getTypeStoreSize(type)),
          alignment, isStore);
  }

  /// Replaces `pointer` by what the simulator makes of it.
  void check(Use &pointer, Value *size, Align alignment, bool isStore) {
    if (isLocal(pointer))
      return;
    FunctionCallee access = module.getOrInsertFunction(
        "tweezeRtSimAccess", pointerType, i64, i64, i64, builder.getInt32Ty());
    pointer.set(builder.CreateCall(
        access,
        {builder.CreatePtrToInt(pointer, i64), builder.CreateZExt(size, i64),
         builder.getInt64(alignment.value()), builder.getInt32(isStore)}));
  }

  /// Builds SimulatedKernel::run.
  Function *buildThreadEntry(Function &kernel) {
    Function *entry = Function::Create(
        FunctionType::get(builder.getVoidTy(), {pointerType, pointerType},
                          /*isVarArg=*/false),
        GlobalValue::InternalLinkage, kernel.getName() + ".thread", module);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));
    builder.CreateStore(entry->getArg(1), registers);
    SmallVector<Value *> arguments;
    for (Argument &parameter : kernel.args()) {
      Value *slot = builder.CreateConstGEP1_64(pointerType, entry->getArg(0),
                                               parameter.getArgNo());
      arguments.push_back(builder.CreateAlignedLoad(
          parameter.getType(), builder.CreateLoad(pointerType, slot), Align()));
    }
    builder.CreateCall(&kernel, arguments);
    builder.CreateRetVoid();
    return entry;
  }

  Module &module;
  IRBuilder<> builder;
  PointerType *pointerType;
  IntegerType *i64;
  GlobalVariable *registers = nullptr;
};
} // namespace

Error mlir::tweeze::linkSimulatedKernels(Module &host) {
  // A program that launches nothing has lost the constant to the optimiser.
  GlobalVariable *image = host.getNamedGlobal(kKernelImageName);
  if (!image)
    return Error::success();
  StringRef bitcode =
      cast<ConstantDataArray>(image->getInitializer())->getRawDataValues();
  Expected<std::unique_ptr<Module>> parsed = parseBitcodeFile(
      MemoryBufferRef(bitcode, kKernelImageName), host.getContext());
  if (!parsed)
    return parsed.takeError();

  Module &kernels = **parsed;
  useHostMathLibrary(kernels);
  if (Error error = Retargeter(kernels).run(kKernelImageName))
    return error;
  kernels.setTargetTriple(host.getTargetTriple());
  kernels.setDataLayout(host.getDataLayout());

  // As a declaration, the constant resolves to the table.
  image->setInitializer(nullptr);
  image->setLinkage(GlobalValue::ExternalLinkage);
  if (Linker::linkModules(host, std::move(*parsed)))
    return createStringError("cannot link the simulated kernels");
  host.getNamedGlobal(kKernelImageName)
      ->setLinkage(GlobalValue::InternalLinkage);
  return Error::success();
}
