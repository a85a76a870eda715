//===- CallOnGpu.cpp - Calls into embedded GPU code -----------------------===//

#include "Runtime/Aot/Call.h"
#include "tweeze/Runtime/Cuda/DeviceCall.h"
#include "tweeze/Runtime/Cuda/Simulator.h"

using namespace mlir::tweeze::runtime;

namespace {
class GpuTransfers final : public aot::Transfers {
public:
  explicit GpuTransfers(cuda::DeviceCall &call) : call(call) {}

  void upload(void *target, const void *source, size_t size) override {
    if (size != 0)
      call.attempt(
          [&] { return call.gpu.upload(target, source, size, call.stream); });
  }
  void download(void *target, const void *source, size_t size) override {
    if (size != 0)
      call.attempt(
          [&] { return call.gpu.download(target, source, size, call.stream); });
  }
  void wait() override {
    call.attempt([&] { return call.gpu.synchronize(call.stream); });
  }

private:
  cuda::DeviceCall &call;
};
} // namespace

int32_t tweezeRtCallOnGpu(const aot::Function *function,
                          void *const *parameters, TweezeAotOutcome *outcome) {
  cuda::Gpu *gpu = nullptr;
  if (function->isSimulated != 0)
    gpu = &cuda::getSimulator();
  else if (cuda::MaybeError error = cuda::getNvidiaGpu(/*ordinal=*/0, gpu))
    return aot::refuse(outcome, static_cast<int32_t>(error->kind),
                       error->message);

  // Never destroyed, since the driver may be gone by the time the process
  // exits.
  static auto *cache = new cuda::ModuleCache;
  cuda::DeviceCall call(*gpu, /*stream=*/nullptr, *cache);
  GpuTransfers transfers(call);
  return aot::call(*function, parameters, outcome, call.getScope(), &transfers);
}
