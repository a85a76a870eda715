//===- Device.cpp - C API for GPUs ----------------------------------------===//

#include "tweeze-c/Device.h"

#include "Handles.h"
#include "tweeze/JIT/Device.h"

using namespace mlir::tweeze;

static TweezeError *withDevice(const char *name,
                               llvm::function_ref<llvm::Error(Device)> action) {
  llvm::Expected<Device> device = parseDevice(name);
  llvm::Error error = device ? action(*device) : device.takeError();
  return error ? wrapError(std::move(error)) : nullptr;
}

TweezeError *tweezeTensorTransfer(const TweezeTensor *tensor,
                                  const char *device, TweezeStream stream,
                                  TweezeTensor **copy) {
  const auto *numbers = std::get_if<Tensor>(&tensor->value);
  if (!numbers)
    return wrapArgumentError("transfer a string tensor part by part");
  auto *transfer = numbers->getStorage().space == MemorySpace::Host
                       ? copyToDevice
                       : copyToHost;
  return withDevice(device, [&](Device gpu) {
    llvm::Expected<Tensor> result =
        transfer(*numbers, gpu, {stream.ordinal, stream.handle});
    if (result)
      *copy = new TweezeTensor{std::move(*result)};
    return result.takeError();
  });
}

TweezeError *tweezeStreamOrderAfter(const char *device, TweezeStream later,
                                    TweezeStream earlier) {
  return withDevice(device, [&](Device gpu) {
    return orderAfter(gpu, {later.ordinal, later.handle},
                      {earlier.ordinal, earlier.handle});
  });
}

TweezeError *tweezeStreamSynchronize(const char *device, TweezeStream stream) {
  return withDevice(device, [&](Device gpu) {
    return synchronize(gpu, {stream.ordinal, stream.handle});
  });
}
