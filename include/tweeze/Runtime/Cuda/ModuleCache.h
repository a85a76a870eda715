//===- ModuleCache.h - What a program keeps on GPUs -------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_RUNTIME_CUDA_MODULECACHE_H
#define TWEEZE_RUNTIME_CUDA_MODULECACHE_H

#include "tweeze/Runtime/Cuda/Gpu.h"

#include <map>
#include <mutex>
#include <utility>

namespace mlir::tweeze::runtime::cuda {

/// The kernels and constants of one compiled program, each put on a GPU when it
/// is first needed there and kept until the cache dies. They are known by their
/// addresses in the program. Thread-safe.
class ModuleCache {
public:
  ModuleCache() = default;
  /// Waits for the GPUs, which may still be running the program.
  ~ModuleCache();
  ModuleCache(const ModuleCache &) = delete;
  ModuleCache &operator=(const ModuleCache &) = delete;

  [[nodiscard]] MaybeError getKernel(Gpu &gpu, const void *image,
                                     const char *name, KernelHandle &kernel);

  /// Finds the device's copy of `size` bytes at `data`. Any stream may use it.
  [[nodiscard]] MaybeError getConstant(Gpu &gpu, const void *data, size_t size,
                                       StreamHandle stream, void *&copy);

private:
  struct Residents {
    std::map<const void *, ModuleHandle> modules;
    std::map<std::pair<const void *, const char *>, KernelHandle> kernels;
    std::map<std::pair<const void *, size_t>, void *> constants;
  };

  std::mutex mutex;
  std::map<Gpu *, Residents> residents;
};

} // namespace mlir::tweeze::runtime::cuda

#endif // TWEEZE_RUNTIME_CUDA_MODULECACHE_H
