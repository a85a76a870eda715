//===- BareCall.cpp - C API for calls that need no handles ----------------===//

#include "BareCall.h"

#include "Handles.h"
#include "JIT/GpuStream.h"
#include "JIT/Invoke.h"

using namespace mlir::tweeze;

class detail::BareFunction {
public:
  static llvm::Error run(const Function &function, const uint64_t *arguments,
                         uint64_t *results) {
    assert(function.module->device == Device::Cpu);
    return runOnSlots(*function.module, *function.entry, arguments, results);
  }
};

TweezeError *tweezeBareRun(const TweezeFunction *function,
                           const uint64_t *arguments, uint64_t *results) {
  llvm::Error error =
      detail::BareFunction::run(function->value, arguments, results);
  return error ? wrapError(std::move(error)) : nullptr;
}

TweezeError *tweezeBareDuplicate(const TweezeTensor *tensor, const char *device,
                                 TweezeStream stream, TweezeTensor **copy) {
  llvm::Expected<detail::GpuStream> gpu = detail::GpuStream::open(
      llvm::cantFail(parseDevice(device)), {stream.ordinal, stream.handle});
  if (!gpu)
    return wrapError(gpu.takeError());
  llvm::Expected<Tensor> duplicate =
      gpu->duplicate(std::get<Tensor>(tensor->value));
  if (llvm::Error error =
          duplicate ? gpu->synchronize() : duplicate.takeError())
    return wrapError(std::move(error));
  *copy = new TweezeTensor{std::move(*duplicate)};
  return nullptr;
}
