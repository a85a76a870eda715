//===- ModuleCache.cpp - What a program keeps on GPUs ---------------------===//

#include "tweeze/Runtime/Cuda/ModuleCache.h"

using namespace mlir::tweeze::runtime::cuda;

ModuleCache::~ModuleCache() {
  // Nobody is left to hear of an error.
  for (auto &[gpu, resident] : residents) {
    (void)gpu->synchronizeAll();
    for (auto [image, module] : resident.modules)
      (void)gpu->unloadModule(module);
    for (auto [data, copy] : resident.constants)
      (void)gpu->deallocate(copy, /*stream=*/nullptr);
  }
}

/// Looks `key` up in `map`, where `create` puts it if it is missing.
template <typename Key, typename Create>
static MaybeError findOrCreate(std::map<Key, void *> &map, const Key &key,
                               void *&value, const Create &create) {
  if (auto found = map.find(key); found != map.end()) {
    value = found->second;
    return std::nullopt;
  }
  MaybeError error = create();
  if (!error)
    map.emplace(key, value);
  return error;
}

MaybeError ModuleCache::getKernel(Gpu &gpu, const void *image, const char *name,
                                  KernelHandle &kernel) {
  std::scoped_lock lock(mutex);
  Residents &resident = residents[&gpu];
  return findOrCreate(resident.kernels, {image, name}, kernel, [&] {
    ModuleHandle module = nullptr;
    MaybeError error = findOrCreate(resident.modules, image, module, [&] {
      return gpu.loadModule(image, module);
    });
    return error ? error : gpu.getKernel(module, name, kernel);
  });
}

MaybeError ModuleCache::getConstant(Gpu &gpu, const void *data, size_t size,
                                    StreamHandle stream, void *&copy) {
  std::scoped_lock lock(mutex);
  return findOrCreate(residents[&gpu].constants, {data, size}, copy, [&] {
    MaybeError error = gpu.allocate(size, stream, copy);
    if (error)
      return error;
    if (size != 0)
      error = gpu.upload(copy, data, size, stream);
    if (!error)
      error = gpu.synchronize(stream);
    if (error)
      (void)gpu.deallocate(copy, stream);
    return error;
  });
}
