//===- Device.h - Where compiled code runs ----------------------*- C++ -*-===//
//
// A GPU works behind its caller's back, in the order of a stream. A tensor that
// Tweeze leaves on a GPU is ready for later work on the stream that made it,
// and its memory is freed in that stream's order, so the stream must outlive
// it. To use it on another stream, call orderAfter before the use, and again
// the other way round before dropping the tensor. Likewise, an argument on a
// GPU must stay valid until the stream has passed the call.
//
// An error of a GPU or its driver is a Failure of kind Device or OutOfMemory.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_JIT_DEVICE_H
#define TWEEZE_JIT_DEVICE_H

#include "tweeze/JIT/Tensor.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace mlir::tweeze {

enum class Device : uint8_t {
  Cpu,
  /// NVIDIA GPUs.
  Cuda,
  /// One simulated GPU, which runs the kernels of Cuda on the CPU and checks
  /// their every access. The host cannot dereference its addresses.
  CudaSim,
};

/// Returns the device that users call `name`, or an ArgumentError that lists
/// the names.
llvm::Expected<Device> parseDevice(llvm::StringRef name);
/// Returns "cpu", "cuda" or "cuda-sim".
llvm::StringRef getName(Device device);

/// A queue of work on one GPU.
struct Stream {
  /// Which GPU, as CUDA numbers them.
  int ordinal = 0;
  /// A CUstream of that GPU's primary context. Null is the default stream.
  void *handle = nullptr;
};

/// How one call uses a GPU. Its arguments may be on the host or on that GPU.
struct CallOptions {
  Stream stream;
  /// Where the results go. Those that stay on the GPU may still be in the
  /// making when the call returns.
  MemorySpace resultSpace = MemorySpace::Host;
};

/// Succeeds if the device can be used, and otherwise says what is missing.
llvm::Error checkAvailable(Device device, int ordinal = 0);

/// Returns an Owned, contiguous copy on a GPU of a host tensor.
llvm::Expected<Tensor> copyToDevice(const Tensor &tensor, Device device,
                                    Stream stream = {});
/// Waits for `stream`, and returns an Owned, contiguous copy on the host of a
/// tensor on its GPU.
llvm::Expected<Tensor> copyToHost(const Tensor &tensor, Device device,
                                  Stream stream = {});

/// Makes future work on `later` wait for the work that is now on `earlier`, a
/// stream of the same GPU. The calling thread does not wait.
llvm::Error orderAfter(Device device, Stream later, Stream earlier);
/// Waits until `stream` has finished its work.
llvm::Error synchronize(Device device, Stream stream = {});

} // namespace mlir::tweeze

#endif // TWEEZE_JIT_DEVICE_H
