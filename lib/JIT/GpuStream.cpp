//===- GpuStream.cpp - Tensors on the way to and from a GPU ---------------===//

#include "JIT/GpuStream.h"

#include "tweeze/Codegen/GPU/KernelImage.h"
#include "tweeze/JIT/Errors.h"
#include "tweeze/Runtime/Cuda/Simulator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::tweeze;
using mlir::tweeze::detail::GpuStream;

Error mlir::tweeze::detail::toFailure(runtime::cuda::MaybeError error) {
  if (!error)
    return Error::success();
  return make_error<Failure>(error->kind, std::move(error->message));
}

static Error explainUnusable(const runtime::cuda::Error &error) {
  return make_error<Failure>(error.kind,
                             "cannot use device 'cuda': " + error.message);
}

Expected<std::string> mlir::tweeze::detail::findChip(Device device) {
  int capability = 0;
  if (device == Device::CudaSim)
    capability =
        runtime::cuda::getSimulator().getProperties().computeCapability;
  else if (auto error = runtime::cuda::getOldestComputeCapability(capability))
    return explainUnusable(*error);
  return selectChip(capability);
}

static uint64_t getSizeInBytes(const Tensor &tensor) {
  return SaturatingMultiply<uint64_t>(tensor.getNumElements(),
                                      getByteSize(tensor.getElementType()));
}

Expected<GpuStream> GpuStream::open(Device device, Stream stream) {
  if (device == Device::Cpu)
    return make_error<ArgumentError>("expected a GPU, but got device 'cpu'");
  if (device == Device::CudaSim) {
    if (stream.ordinal != 0)
      return make_error<Failure>(FailureKind::Device,
                                 "cuda-sim has only device 0, not " +
                                     std::to_string(stream.ordinal));
    return GpuStream{&runtime::cuda::getSimulator(), stream.handle};
  }
  runtime::cuda::Gpu *gpu = nullptr;
  if (auto error = runtime::cuda::getNvidiaGpu(stream.ordinal, gpu))
    return explainUnusable(*error);
  return GpuStream{gpu, stream.handle};
}

Tensor::Storage GpuStream::adopt(void *buffer) const {
  // Nobody is left to hear of an error.
  std::shared_ptr<void> owner(buffer, [stream = *this](void *pointer) {
    (void)stream.gpu->deallocate(pointer, stream.handle);
  });
  return {std::move(owner), MemorySpace::Device, Ownership::Owned};
}

Error GpuStream::checkResident(const Tensor &tensor) const {
  bool resident = tensor.getStorage().space == MemorySpace::Device;
  if (resident && tensor.getNumElements() != 0)
    if (Error error = toFailure(gpu->owns(tensor.getData(), resident)))
      return error;
  if (!resident)
    return make_error<ArgumentError>("the tensor is not in this GPU's memory");
  return Error::success();
}

/// Returns a contiguous `tensor` in new memory on the GPU, filled by
/// `transfer`.
static Expected<Tensor>
copyToNewBuffer(const GpuStream &stream, const Tensor &tensor,
                decltype(&runtime::cuda::Gpu::copy) transfer) {
  using mlir::tweeze::detail::toFailure;
  uint64_t size = getSizeInBytes(tensor);
  void *buffer = nullptr;
  if (Error error =
          toFailure(stream.gpu->allocate(size, stream.handle, buffer)))
    return error;
  Tensor result = Tensor::view(tensor.getElementType(), tensor.getShape(),
                               buffer, stream.adopt(buffer));
  if (size != 0)
    if (Error error = toFailure((stream.gpu->*transfer)(
            buffer, tensor.getData(), size, stream.handle)))
      return error;
  return result;
}

Expected<Tensor> GpuStream::upload(const Tensor &tensor) const {
  if (!tensor.isContiguous()) {
    // The copy is pageable, so it has been read by the time that it dies.
    Expected<Tensor> compact = tensor.copy();
    return compact ? upload(*compact) : compact.takeError();
  }
  return copyToNewBuffer(*this, tensor, &runtime::cuda::Gpu::upload);
}

Expected<Tensor> GpuStream::duplicate(const Tensor &tensor) const {
  return copyToNewBuffer(*this, tensor, &runtime::cuda::Gpu::copy);
}

/// Fetches everything from the lowest element to the highest, in one copy.
static Expected<Tensor> downloadStrided(const GpuStream &stream,
                                        const Tensor &tensor) {
  int64_t lowest = 0;
  int64_t highest = 0;
  for (auto [extent, stride] : zip(tensor.getShape(), tensor.getStrides()))
    (stride < 0 ? lowest : highest) += (extent - 1) * stride;
  ElementType type = tensor.getElementType();
  int64_t byteOffset = lowest * static_cast<int64_t>(getByteSize(type));
  Expected<Tensor> span = stream.download(
      Tensor::view(type, {highest - lowest + 1},
                   static_cast<const char *>(tensor.getData()) + byteOffset));
  if (!span)
    return span;
  return Tensor::view(type, tensor.getShape(), tensor.getStrides(),
                      static_cast<const char *>(span->getData()) - byteOffset,
                      span->getStorage())
      .copy();
}

Expected<Tensor> GpuStream::download(const Tensor &tensor) const {
  if (!tensor.isContiguous())
    return downloadStrided(*this, tensor);
  Expected<Tensor> result =
      Tensor::allocate(tensor.getElementType(), tensor.getShape());
  if (result && tensor.getNumElements() != 0)
    if (Error error =
            toFailure(gpu->download(result->getMutableData(), tensor.getData(),
                                    getSizeInBytes(tensor), handle)))
      return error;
  return result;
}

Error GpuStream::synchronize() const {
  return toFailure(gpu->synchronize(handle));
}
