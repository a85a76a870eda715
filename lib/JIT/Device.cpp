//===- Device.cpp - Where compiled code runs ------------------------------===//

#include "tweeze/JIT/Device.h"

#include "JIT/GpuStream.h"
#include "tweeze/JIT/Errors.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace mlir::tweeze;
using mlir::tweeze::detail::GpuStream;

Expected<Device> mlir::tweeze::parseDevice(StringRef name) {
  for (Device device : {Device::Cpu, Device::Cuda, Device::CudaSim})
    if (name == getName(device))
      return device;
  return make_error<ArgumentError>("unknown device '" + name +
                                   "'; expected cpu, cuda or cuda-sim");
}

StringRef mlir::tweeze::getName(Device device) {
  switch (device) {
  case Device::Cpu:
    return "cpu";
  case Device::Cuda:
    return "cuda";
  case Device::CudaSim:
    return "cuda-sim";
  }
  llvm_unreachable("unknown device");
}

Error mlir::tweeze::checkAvailable(Device device, int ordinal) {
  if (device == Device::Cpu)
    return Error::success();
  return GpuStream::open(device, {ordinal}).takeError();
}

Expected<Tensor> mlir::tweeze::copyToDevice(const Tensor &tensor, Device device,
                                            Stream stream) {
  if (tensor.getStorage().space != MemorySpace::Host)
    return make_error<ArgumentError>("the tensor is already on a GPU");
  if (any_of(tensor.getShape(), [](int64_t extent) { return extent < 0; }))
    return make_error<ArgumentError>("a tensor's extents cannot be negative");
  Expected<GpuStream> queue = GpuStream::open(device, stream);
  if (!queue)
    return queue.takeError();
  Expected<Tensor> result = queue->upload(tensor);
  if (result)
    if (Error error = queue->synchronize())
      return error;
  return result;
}

Expected<Tensor> mlir::tweeze::copyToHost(const Tensor &tensor, Device device,
                                          Stream stream) {
  Expected<GpuStream> queue = GpuStream::open(device, stream);
  if (!queue)
    return queue.takeError();
  if (Error error = queue->checkResident(tensor))
    return error;
  return queue->download(tensor);
}

Error mlir::tweeze::orderAfter(Device device, Stream later, Stream earlier) {
  if (later.ordinal != earlier.ordinal)
    return make_error<ArgumentError>("cannot order streams of different GPUs");
  Expected<GpuStream> queue = GpuStream::open(device, later);
  if (!queue)
    return queue.takeError();
  if (later.handle == earlier.handle)
    return Error::success();
  return mlir::tweeze::detail::toFailure(
      queue->gpu->orderAfter(later.handle, earlier.handle));
}

Error mlir::tweeze::synchronize(Device device, Stream stream) {
  Expected<GpuStream> queue = GpuStream::open(device, stream);
  return queue ? queue->synchronize() : queue.takeError();
}
