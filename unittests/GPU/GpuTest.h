//===- GpuTest.h - Tests that run on each kind of GPU -----------*- C++ -*-===//

#ifndef TWEEZE_UNITTESTS_GPU_GPUTEST_H
#define TWEEZE_UNITTESTS_GPU_GPUTEST_H

#include "tweeze/JIT/Executable.h"

#include "gmock/gmock.h"

#include <random>

namespace mlir::tweeze::test {

template <typename T>
T unwrap(llvm::Expected<T> value) {
  return llvm::ExitOnError("unexpected error: ")(std::move(value));
}

inline Function compile(llvm::StringRef source, Device device) {
  CompileOptions options;
  options.device = device;
  return unwrap(Executable::compile(source, options)).getFunctions().front();
}

/// Returns a tensor of integers in [low, high), converted to T.
template <typename T>
Tensor makeRandom(ElementType type, llvm::ArrayRef<int64_t> shape, int64_t low,
                  int64_t high) {
  static std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed)
  Tensor tensor = unwrap(Tensor::allocate(type, shape));
  std::generate_n(static_cast<T *>(tensor.getMutableData()),
                  tensor.getNumElements(), [&] {
                    return static_cast<T>(
                        low + static_cast<int64_t>(random() % (high - low)));
                  });
  return tensor;
}

inline Tensor makeFloats(llvm::ArrayRef<int64_t> shape) {
  return makeRandom<float>(ElementType::F32, shape, -1000, 1000);
}

inline Tensor makeIndices(llvm::ArrayRef<int64_t> shape, int64_t low,
                          int64_t high) {
  return makeRandom<int64_t>(ElementType::I64, shape, low, high);
}

/// Returns the shape and the bytes of each host tensor, or the failure.
inline std::vector<std::string>
describe(llvm::Expected<llvm::SmallVector<AnyTensor, 1>> results) {
  if (!results)
    return {toString(results.takeError())};
  std::vector<std::string> items;
  for (const AnyTensor &result : *results) {
    if (const auto *strings = std::get_if<StringTensor>(&result)) {
      for (int64_t i = 0; i < strings->getNumElements(); ++i)
        items.push_back((*strings)[i].str());
      continue;
    }
    const auto &tensor = std::get<Tensor>(result);
    items.push_back(testing::PrintToString(tensor.getShape().vec()));
    items.emplace_back(static_cast<const char *>(tensor.getData()),
                       tensor.getNumElements() *
                           getByteSize(tensor.getElementType()));
  }
  return items;
}

/// One program, compiled for a GPU and, as the reference, for the CPU.
struct Program {
  Program(llvm::StringRef source, Device device)
      : gpu(compile(source, device)), cpu(compile(source, Device::Cpu)) {}

  testing::AssertionResult agreesOn(llvm::ArrayRef<AnyTensor> arguments) const {
    return agreesOn(arguments, arguments);
  }

  testing::AssertionResult agreesOn(llvm::ArrayRef<AnyTensor> forGpu,
                                    llvm::ArrayRef<AnyTensor> forCpu) const {
    std::vector<std::string> actual = describe(gpu.call(forGpu));
    std::vector<std::string> expected = describe(cpu.call(forCpu));
    if (actual == expected)
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "the GPU gave " << testing::PrintToString(actual).substr(0, 300)
           << "\nthe CPU gave "
           << testing::PrintToString(expected).substr(0, 300);
  }

  Function gpu;
  Function cpu;
};

/// Runs on the simulator, and on a real GPU unless there is none.
class GpuTest : public testing::TestWithParam<Device> {
protected:
  void SetUp() override {
    if (llvm::Error error = checkAvailable(GetParam()))
      GTEST_SKIP() << toString(std::move(error));
  }

  Tensor toDevice(const Tensor &tensor) {
    return unwrap(copyToDevice(tensor, GetParam()));
  }
};

} // namespace mlir::tweeze::test

namespace mlir::tweeze {
inline void PrintTo(Device device, std::ostream *os) {
  *os << getName(device).str();
}
} // namespace mlir::tweeze

#endif // TWEEZE_UNITTESTS_GPU_GPUTEST_H
