//===- DetectionTest.cpp - The checks catch a deliberate fault ------------===//
//
// Upstream's ops check no bounds, which lets these programs go wrong.
//
//===----------------------------------------------------------------------===//

#include "../GPU/GpuTest.h"
#include "Runtime/Sanitized.h"
#include "WatchedAllocator.h"

using namespace mlir::tweeze;
using namespace mlir::tweeze::test;
using runtime::GuardedEnd;

/// Compiles a function of %table, which is given 25 elements, and of %at.
static Function compileAccess(const std::string &body) {
  return compile(R"(
    !t = tensor<?xi32>
    func.func @f(%table: !t, %at: index) -> !t {
      %c0 = arith.constant 0 : index
      %seven = arith.constant 7 : i32
      %size = tensor.dim %table, %c0 : !t
      %empty = tensor.empty(%size) : !t)" +
                     body + R"(
      return %result : !t
    })",
                 Device::Cpu);
}

static void callAt(const Function &function, int64_t at) {
  unwrap(function.call({makeRandom<int32_t>(ElementType::I32, 25, 0, 9),
                        makeIndices({}, at, at + 1)}));
}

/// Returns a body whose result depends on all of the vector %v.
static std::string readVector(const std::string &read) {
  return R"(
    %c5 = arith.constant 5 : index
    %zeros = arith.constant dense<0> : vector<16xi32>
    %count = arith.minsi %size, %c5 : index
    %mask = vector.create_mask %count : vector<16xi1>
    %v = )" +
         read + R"(
    %sum = vector.reduction <add>, %v : vector<16xi32> into i32
    %result = linalg.fill ins(%sum : i32) outs(%empty : !t) -> !t)";
}

namespace {
struct Access {
  const char *name;
  std::string body;
  /// The highest %at that is in bounds.
  int64_t last;
};

void PrintTo(const Access &access, std::ostream *os) { *os << access.name; }

class AccessDeathTest : public testing::TestWithParam<Access> {};

class SanitizerDeathTest : public testing::Test {
  void SetUp() override {
    if (!runtime::kIsSanitized || runtime::isGuardRequested())
      GTEST_SKIP() << "needs the sanitizer build and its allocator";
  }
};
} // namespace

static const Access kAccesses[] = {{"Load", R"(
       %x = tensor.extract %table[%at] : !t
       %result = linalg.fill ins(%x : i32) outs(%empty : !t) -> !t)",
                                    24},
                                   {"StoreInResult", R"(
       %full = linalg.fill ins(%seven : i32) outs(%empty : !t) -> !t
       %result = tensor.insert %seven into %full[%at] : !t)",
                                    24},
                                   {"WideLoad", readVector(R"(
       vector.transfer_read %table[%at], %seven {in_bounds = [true]} : !t, vector<16xi32>)"),
                                    9},
                                   {"MaskedLoad", readVector(R"(
       vector.transfer_read %table[%at], %seven, %mask {in_bounds = [true]}
           : !t, vector<16xi32>)"),
                                    20},
                                   {"Gather", readVector(R"(
       vector.gather %table[%at][%zeros], %mask, %zeros
           : !t, vector<16xi32>, vector<16xi1>, vector<16xi32> into vector<16xi32>)"),
                                    24}};

TEST_P(AccessDeathTest, OneElementTooFarIsCaught) {
  Function function = compileAccess(GetParam().body);
  int64_t last = GetParam().last;
  if (runtime::kIsSanitized && !runtime::isGuardRequested()) {
    callAt(function, 0);
    callAt(function, last);
    EXPECT_DEATH(callAt(function, -1), "heap-buffer-overflow");
    EXPECT_DEATH(callAt(function, last + 1), "heap-buffer-overflow");
    return;
  }
  WatchedAllocator allocator;
  for (auto [end, good, bad] : {std::tuple(GuardedEnd::Front, 0L, -1L),
                                std::tuple(GuardedEnd::Back, last, last + 1)}) {
    allocator.useGuardedMemory(end);
    callAt(function, good);
    EXPECT_DEATH(callAt(function, bad), "");
  }
}

INSTANTIATE_TEST_SUITE_P(, AccessDeathTest, testing::ValuesIn(kAccesses),
                         testing::PrintToStringParamName());

TEST(GuardDeathTest, AWriteAtTheOtherEndIsCaughtLater) {
  Function function = compileAccess(kAccesses[1].body);
  WatchedAllocator allocator;
  allocator.useGuardedMemory(GuardedEnd::Front);
  EXPECT_DEATH(callAt(function, 25), "a write outside a buffer of 100 bytes");
}

TEST_F(SanitizerDeathTest, AReadPastAConstantIsCaught) {
  Function function = compileAccess(R"(
    %known = arith.constant dense<[3, 1, 4]> : tensor<3xi32>
    %x = tensor.extract %known[%at] : tensor<3xi32>
    %result = linalg.fill ins(%x : i32) outs(%empty : !t) -> !t)");
  callAt(function, 2);
  EXPECT_DEATH(callAt(function, 3), "global-buffer-overflow");
}

TEST_F(SanitizerDeathTest, AKernelThatReadsAFreedBufferIsCaught) {
  for (Device device : {Device::Cpu, Device::CudaSim}) {
    Function square = compile(R"(
      func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
        %0 = arith.mulf %x, %x : tensor<?xf32>
        return %0 : tensor<?xf32>
      })",
                              device);
    WatchedAllocator allocator;
    // Large enough for a pool to keep, if there were one.
    Tensor x = makeFloats(100'000);
    if (device == Device::CudaSim)
      x = unwrap(copyToDevice(x, device));
    void *buffer = allocator.getLatest();
    unwrap(square.call({x}));
    // Behind the simulator's back, so that its own checks pass.
    EXPECT_DEATH((allocator.deallocate(buffer, 100'000 * sizeof(float)),
                  unwrap(square.call({x}))),
                 "heap-use-after-free");
  }
}
