//===- SimulatorTest.cpp - What the simulator catches ---------------------===//

#include "tweeze/Runtime/Cuda/Simulator.h"
#include "tweeze/Codegen/GPU/KernelImage.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "gmock/gmock.h"

#include <numeric>

using namespace mlir::tweeze;
using namespace mlir::tweeze::runtime::cuda;
using namespace testing;

static constexpr const char *kKernels = R"(
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @store(ptr %p) "nvvm.maxntid"="32,2,1" {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %element = getelementptr i32, ptr %p, i32 %thread
  store i32 %thread, ptr %element
  ret void
}

define ptx_kernel void @load_vector(ptr %p) {
  %vector = load <4 x i32>, ptr %p, align 16
  ret void
}

define ptx_kernel void @clear(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 20, i1 false)
  ret void
}

; p[0] counts the blocks, and each writes its position to the next free element.
define ptx_kernel void @log_blocks(ptr %p) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %row = mul i32 %y, %width
  %block = add i32 %row, %x
  %count = atomicrmw add ptr %p, i32 1 monotonic
  %element = getelementptr [1 x i32], ptr %p, i32 1, i32 %count
  store i32 %block, ptr %element
  ret void
})";

/// Returns a program that holds `kernels` as the GPU pipeline would leave them.
static std::unique_ptr<llvm::Module> buildHost(llvm::StringRef kernels,
                                               llvm::LLVMContext &context) {
  llvm::SMDiagnostic diagnostic;
  std::string bitcode;
  llvm::raw_string_ostream os(bitcode);
  llvm::WriteBitcodeToFile(
      *llvm::parseAssemblyString(kernels, diagnostic, context), os);
  std::unique_ptr<llvm::Module> host =
      llvm::parseAssemblyString("@tweeze.kernels = internal constant i8 0\n"
                                "@image = constant ptr @tweeze.kernels",
                                diagnostic, context);
  host->getNamedGlobal(kKernelImageName)
      ->replaceInitializer(llvm::ConstantDataArray::getString(
          context, bitcode, /*AddNull=*/false));
  return host;
}

namespace {
class SimulatorTest : public Test {
protected:
  void SetUp() override {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    jit = llvm::cantFail(llvm::orc::LLJITBuilder().create());
    auto context = std::make_unique<llvm::LLVMContext>();
    std::unique_ptr<llvm::Module> host = buildHost(kKernels, *context);
    llvm::cantFail(linkSimulatedKernels(*host));
    llvm::cantFail(jit->addIRModule({std::move(host), std::move(context)}));
    llvm::cantFail(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(
        {{jit->mangleAndIntern("tweezeRtSimAccess"),
          llvm::orc::ExecutorSymbolDef::fromPtr(&tweezeRtSimAccess)}})));
    ASSERT_FALSE(gpu.loadModule(
        *llvm::cantFail(jit->lookup("image")).toPtr<void **>(), module));
  }

  int32_t *allocate(size_t count) {
    void *buffer = nullptr;
    EXPECT_FALSE(gpu.allocate(count * sizeof(int32_t), nullptr, buffer));
    return static_cast<int32_t *>(buffer);
  }

  std::vector<int32_t> download(const int32_t *buffer, size_t count) {
    std::vector<int32_t> host(count);
    EXPECT_FALSE(
        gpu.download(host.data(), buffer, count * sizeof(int32_t), nullptr));
    return host;
  }

  /// Returns the error's message, or "".
  std::string launch(const char *name, void *pointer, Dim3 grid = {},
                     Dim3 block = {}) {
    KernelHandle kernel = nullptr;
    EXPECT_FALSE(gpu.getKernel(module, name, kernel));
    void *argument = &pointer;
    MaybeError error = gpu.launch(kernel, grid, block, &argument, nullptr);
    return error ? error->message : "";
  }

  Gpu &gpu = getSimulator();
  std::unique_ptr<llvm::orc::LLJIT> jit;
  ModuleHandle module = nullptr;
};
} // namespace

TEST_F(SimulatorTest, CatchesAnOutOfBoundsStore) {
  int32_t *buffer = allocate(3);
  EXPECT_EQ(launch("store", buffer, {}, {3}), "");
  EXPECT_THAT(download(buffer, 3), ElementsAre(0, 1, 2));
  EXPECT_EQ(launch("store", buffer, {}, {4}),
            "cuda-sim: a store of 4 bytes is out of bounds, at offset 12 of an "
            "allocation of 12 bytes (kernel store, block (0, 0, 0), thread "
            "(3, 0, 0))");
  EXPECT_THAT(launch("store", buffer - 1), HasSubstr("at offset -4 of"));
  EXPECT_THAT(launch("store", allocate(0)), HasSubstr("out of bounds"));
  EXPECT_THAT(launch("clear", buffer), HasSubstr("20 bytes is out of bounds"));
  EXPECT_THAT(launch("log_blocks", buffer + 3), HasSubstr("out of bounds"));
}

TEST_F(SimulatorTest, CatchesAMisalignedOrOverhangingVectorLoad) {
  int32_t *buffer = allocate(11);
  EXPECT_EQ(launch("load_vector", buffer + 4), "");
  EXPECT_THAT(launch("load_vector", buffer + 2),
              HasSubstr("a load of 16 bytes is not aligned to 16"));
  EXPECT_THAT(launch("load_vector", buffer + 8),
              HasSubstr("a load of 16 bytes is out of bounds"));
}

TEST_F(SimulatorTest, CatchesAHostPointerInAKernel) {
  int32_t onHost = 7;
  EXPECT_THAT(launch("store", &onHost), HasSubstr("is not in device memory"));
  EXPECT_EQ(onHost, 7);
}

TEST_F(SimulatorTest, KeepsDeviceMemoryFromTheHost) {
  volatile int32_t *buffer = allocate(1);
  EXPECT_DEATH(*buffer = 1, "");
}

TEST_F(SimulatorTest, CatchesUseAfterFreeAndBadCopies) {
  int32_t *buffer = allocate(1);
  int64_t wide = 0;
  EXPECT_TRUE(gpu.upload(buffer, &wide, sizeof wide, nullptr));
  EXPECT_TRUE(gpu.download(&wide, buffer, sizeof wide, nullptr));
  EXPECT_TRUE(gpu.copy(buffer, &wide, 1, nullptr));
  ASSERT_FALSE(gpu.deallocate(buffer, nullptr));
  allocate(1);
  EXPECT_THAT(launch("store", buffer), HasSubstr("is in freed memory"));
  EXPECT_TRUE(gpu.deallocate(buffer, nullptr));
}

TEST_F(SimulatorTest, CatchesAnIllegalLaunch) {
  int32_t *buffer = allocate(64);
  EXPECT_EQ(launch("load_vector", buffer, {1, 65535}, {}), "");
  EXPECT_EQ(launch("load_vector", buffer, {}, {1024}), "");
  for (auto [grid, block] :
       std::vector<std::pair<Dim3, Dim3>>{{{0}, {}},
                                          {{1U << 31}, {}},
                                          {{1, 65536}, {}},
                                          {{1, 1, 65536}, {}},
                                          {{}, {0}},
                                          {{}, {1025}},
                                          {{}, {1, 1, 65}},
                                          {{}, {64, 32}}})
    EXPECT_THAT(launch("load_vector", buffer, grid, block),
                HasSubstr("illegal launch"));
  EXPECT_EQ(launch("store", buffer, {}, {64}), "");
  EXPECT_THAT(launch("store", buffer, {}, {65}), HasSubstr("illegal launch"));
}

TEST_F(SimulatorTest, RunsEachBlockOnceInAShuffledOrder) {
  int32_t *log = allocate(61);
  int32_t zero = 0;
  ASSERT_FALSE(gpu.upload(log, &zero, sizeof zero, nullptr));
  ASSERT_EQ(launch("log_blocks", log, {12, 5}), "");
  std::vector<int32_t> inOrder(60);
  std::iota(inOrder.begin(), inOrder.end(), 0);
  EXPECT_THAT(download(log + 1, 60),
              AllOf(UnorderedElementsAreArray(inOrder), Ne(inOrder)));
}

TEST(Retargeting, RefusesWhatItCannotSimulate) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> host = buildHost(R"(
    define ptx_kernel void @kernel() {
      %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
      ret void
    })",
                                                 context);
  EXPECT_EQ(toString(linkSimulatedKernels(*host)),
            "cuda-sim cannot run llvm.nvvm.read.ptx.sreg.laneid");
}

TEST(Chips, ADeviceGetsTheNewestThatItCanRun) {
  EXPECT_EQ(selectChip(86), "sm_86");
  EXPECT_EQ(selectChip(120), "sm_120");
  EXPECT_EQ(selectChip(95), "sm_90");
}
