//===- Gpu.h - What the runtime asks of a GPU -------------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_RUNTIME_CUDA_GPU_H
#define TWEEZE_RUNTIME_CUDA_GPU_H

#include "tweeze/Runtime/Status.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace mlir::tweeze::runtime::cuda {

struct Error {
  FailureKind kind;
  std::string message;
};
/// Empty on success.
using MaybeError = std::optional<Error>;

/// A CUstream, a CUmodule and a CUfunction.
using StreamHandle = void *;
using ModuleHandle = void *;
using KernelHandle = void *;

struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

/// One device, real or simulated. Thread-safe. Work is done in the order of its
/// stream, and only the methods that say so wait for it.
class Gpu {
public:
  struct Properties {
    /// 90 for sm_90.
    int computeCapability = 0;
    int numMultiprocessors = 0;
  };

  virtual ~Gpu() = default;

  const Properties &getProperties() const { return properties; }

  /// Sets `pointer` only on success. A `size` of 0 still gives an address.
  [[nodiscard]] virtual MaybeError allocate(size_t size, StreamHandle stream,
                                            void *&pointer) = 0;
  [[nodiscard]] virtual MaybeError deallocate(void *pointer,
                                              StreamHandle stream) = 0;
  /// Finds out whether `pointer` is into this device's memory.
  [[nodiscard]] virtual MaybeError owns(const void *pointer, bool &owned) = 0;

  /// Pageable memory has been read when this returns, but pinned memory only
  /// when the stream gets there.
  [[nodiscard]] virtual MaybeError upload(void *target, const void *source,
                                          size_t size, StreamHandle stream) = 0;
  /// Waits for the copy.
  [[nodiscard]] virtual MaybeError download(void *target, const void *source,
                                            size_t size,
                                            StreamHandle stream) = 0;
  [[nodiscard]] virtual MaybeError copy(void *target, const void *source,
                                        size_t size, StreamHandle stream) = 0;

  /// `image` is NUL-terminated PTX, or for the simulator a table of kernels.
  /// Sets `module` only on success.
  [[nodiscard]] virtual MaybeError loadModule(const void *image,
                                              ModuleHandle &module) = 0;
  [[nodiscard]] virtual MaybeError unloadModule(ModuleHandle module) = 0;
  [[nodiscard]] virtual MaybeError
  getKernel(ModuleHandle module, const char *name, KernelHandle &kernel) = 0;
  /// `arguments` holds the address of each of the kernel's arguments.
  [[nodiscard]] virtual MaybeError launch(KernelHandle kernel, Dim3 grid,
                                          Dim3 block, void **arguments,
                                          StreamHandle stream) = 0;

  /// Makes future work on `later` wait for the work now on `earlier`.
  [[nodiscard]] virtual MaybeError orderAfter(StreamHandle later,
                                              StreamHandle earlier) = 0;
  /// Waits for one stream.
  [[nodiscard]] virtual MaybeError synchronize(StreamHandle stream) = 0;
  /// Waits for every stream.
  [[nodiscard]] virtual MaybeError synchronizeAll() = 0;

protected:
  Properties properties;
};

/// Opens a GPU through the CUDA driver in the shared library `driverPath`.
[[nodiscard]] MaybeError openNvidiaGpu(const char *driverPath, int ordinal,
                                       std::unique_ptr<Gpu> &gpu);

/// Finds a GPU of the system's driver, which stays open as long as the process.
[[nodiscard]] MaybeError getNvidiaGpu(int ordinal, Gpu *&gpu);

/// Finds the lowest compute capability among the system's GPUs, and opens none.
[[nodiscard]] MaybeError getOldestComputeCapability(int &capability);

} // namespace mlir::tweeze::runtime::cuda

#endif // TWEEZE_RUNTIME_CUDA_GPU_H
