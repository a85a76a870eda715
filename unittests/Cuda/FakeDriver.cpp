//===- FakeDriver.cpp - A stand-in for libcuda ----------------------------===//
//
// These functions define the declarations in NVIDIA's cuda.h, so their symbols
// and signatures are the real ones. Kernels are recorded and not run.
//
//===----------------------------------------------------------------------===//

#include "FakeDriver.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <functional>
#include <map>
#include <memory>

using mlir::tweeze::test::FakeDriver;

namespace {
struct Resource {
  std::string kind;
  int device;
  /// A buffer's bytes, a module's PTX or a function's name.
  std::string contents;
  /// The module of a function.
  const void *parent = nullptr;
};

struct State : FakeDriver {
  bool isInitialised = false;
  std::map<const void *, std::unique_ptr<Resource>> resources;
  std::map<int, int> contextReferences;
  std::vector<int> contextStack;
  /// Copies to the host, which only land when their stream is waited for.
  std::multimap<CUstream, std::function<void()>> pending;
};
} // namespace

static State &state() {
  static auto *instance = new State;
  return *instance;
}

FakeDriver &FakeDriver::get() { return state(); }
FakeDriver &FakeDriver::reset() { return state() = State(); }

std::vector<std::string> FakeDriver::getLeaks() const {
  std::vector<std::string> leaks(state().contextStack.size(), "pushed context");
  for (auto [device, count] : state().contextReferences)
    leaks.insert(leaks.end(), count, "context");
  for (const auto &[handle, resource] : state().resources)
    if (!resource->parent)
      leaks.push_back(resource->kind);
  return leaks;
}

static bool require(bool condition, const char *rule) {
  if (!condition)
    state().misuses.push_back(state().calls.back() + ": " + rule);
  return condition;
}

static CUresult record(const char *symbol) {
  state().calls.emplace_back(symbol);
  require(state().isInitialised, "cuInit comes first");
  bool fails = state().calls.size() - 1 == state().failingCall;
  return fails ? static_cast<CUresult>(state().failure) : CUDA_SUCCESS;
}

static CUresult recordInContext(const char *symbol) {
  CUresult result = record(symbol);
  require(!state().contextStack.empty(), "needs a current context");
  return result;
}

/// Does `work` unless `result` is a failure.
template <typename Work>
static CUresult unlessFailed(CUresult result, const Work &work) {
  if (result == CUDA_SUCCESS)
    work();
  return result;
}

/// A resource's handle is the address of its contents.
template <typename Handle>
static void acquire(Handle *handle, const char *kind, std::string contents = "",
                    const void *parent = nullptr) {
  auto resource = std::make_unique<Resource>(
      Resource{kind, state().contextStack.back(), std::move(contents), parent});
  *handle = reinterpret_cast<Handle>(resource->contents.data());
  state().resources[resource->contents.data()] = std::move(resource);
}

template <typename Handle>
static Resource *find(Handle handle, const char *kind) {
  auto found = state().resources.find(reinterpret_cast<const void *>(handle));
  bool isLive = found != state().resources.end() && found->second->kind == kind;
  return require(isLive, "needs a live handle") ? found->second.get() : nullptr;
}

template <typename Handle>
static CUresult release(CUresult result, Handle handle, const char *kind) {
  if (Resource *resource = find(handle, kind))
    state().resources.erase(resource->contents.data());
  return result;
}

static Resource *findBuffer(CUdeviceptr address, size_t size) {
  for (const auto &[start, resource] : state().resources) {
    CUdeviceptr offset = address - reinterpret_cast<CUdeviceptr>(start);
    if (resource->kind.find("buffer") != std::string::npos &&
        offset < resource->contents.size() &&
        size <= resource->contents.size() - offset)
      return resource.get();
  }
  return nullptr;
}

/// Records a copy that touches `size` bytes at each of `addresses`.
static CUresult recordCopy(const char *symbol, size_t size,
                           std::initializer_list<CUdeviceptr> addresses) {
  CUresult result = recordInContext(symbol);
  for (CUdeviceptr address : addresses)
    if (!require(findBuffer(address, size), "is outside device memory"))
      return CUDA_ERROR_INVALID_VALUE;
  return result;
}

static char *toHost(CUdeviceptr address) {
  return reinterpret_cast<char *>(address);
}

static CUresult allocate(CUresult result, CUdeviceptr *address, size_t size,
                         const char *kind) {
  require(size != 0, "needs a size");
  if (size > size_t(1) << 30)
    return CUDA_ERROR_OUT_OF_MEMORY;
  return unlessFailed(result,
                      [&] { acquire(address, kind, std::string(size, '\0')); });
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)

CUresult cuGetErrorString(CUresult error, const char **text) {
  *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
          : error == CUDA_ERROR_UNKNOWN     ? "injected"
                                            : nullptr;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags) {
  state().isInitialised = true;
  CUresult result = record(__func__);
  require(flags == 0, "the flags are 0");
  const char *visible = std::getenv("CUDA_VISIBLE_DEVICES");
  bool hasDevice = state().numDevices != 0 && (!visible || *visible != '\0');
  return hasDevice ? result : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDeviceGetCount(int *count) {
  return unlessFailed(record(__func__), [&] { *count = state().numDevices; });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return unlessFailed(record(__func__), [&] { *device = ordinal; });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                              CUdevice) {
  return unlessFailed(record(__func__), [&] {
    std::map<CUdevice_attribute, int> values = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
         state().computeCapability / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
         state().computeCapability % 10},
        {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, state().hasPools},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 10}};
    require(values.count(attribute), "asks for an unexpected attribute");
    *value = values[attribute];
  });
}

CUresult cuDeviceGetName(char *name, int size, CUdevice) {
  return unlessFailed(record(__func__),
                      [&] { std::snprintf(name, size, "Stand-in"); });
}

CUresult cuDeviceTotalMem(size_t *size, CUdevice) {
  return unlessFailed(record(__func__), [&] { *size = size_t(1) << 30; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return unlessFailed(record(__func__), [&] {
    ++state().contextReferences[device];
    *context = reinterpret_cast<CUcontext>(intptr_t(device) + 1);
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  CUresult result = record(__func__);
  if (require(state().contextReferences[device] > 0, "was not retained"))
    --state().contextReferences[device];
  return result;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return unlessFailed(record(__func__), [&] {
    int device = reinterpret_cast<intptr_t>(context) - 1;
    require(state().contextReferences[device] > 0, "was not retained");
    state().contextStack.push_back(device);
  });
}

CUresult cuCtxPopCurrent(CUcontext *) {
  CUresult result = recordInContext(__func__);
  if (!state().contextStack.empty())
    state().contextStack.pop_back();
  return result;
}

CUresult cuCtxSynchronize() { return recordInContext(__func__); }

CUresult cuStreamSynchronize(CUstream stream) {
  CUresult result = recordInContext(__func__);
  auto [first, last] = state().pending.equal_range(stream);
  for (auto copy = first; copy != last; ++copy)
    copy->second();
  state().pending.erase(stream);
  return result;
}

CUresult cuEventCreate(CUevent *event, unsigned) {
  return unlessFailed(recordInContext(__func__),
                      [&] { acquire(event, "event"); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return unlessFailed(recordInContext(__func__), [&] {
    if (Resource *resource = find(event, "event"))
      resource->parent = stream;
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return unlessFailed(recordInContext(__func__), [&] {
    if (Resource *resource = find(event, "event"))
      require(resource->parent != stream, "waits for its own stream");
  });
}

// The first version, which every driver has.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent start,
                                       CUevent stop) {
  return unlessFailed(record(__func__), [&] {
    *milliseconds = find(start, "event") && find(stop, "event") ? 1 : 0;
  });
}

CUresult cuEventDestroy(CUevent event) {
  return release(recordInContext(__func__), event, "event");
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  return unlessFailed(recordInContext(__func__), [&] {
    CUmemPoolProps expected{};
    expected.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    expected.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    expected.location.id = state().contextStack.back();
    require(state().hasPools, "the device has no pools");
    require(std::memcmp(properties, &expected, sizeof expected) == 0,
            "needs a plain pool on the current device");
    acquire(pool, "pool");
  });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                               void *value) {
  return unlessFailed(record(__func__), [&] {
    find(pool, "pool");
    require(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD &&
                *static_cast<cuuint64_t *>(value) != 0,
            "the pool must keep memory");
  });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return release(record(__func__), pool, "pool");
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size,
                                 CUmemoryPool pool, CUstream) {
  CUresult result = recordInContext(__func__);
  find(pool, "pool");
  return allocate(result, address, size, "pooled buffer");
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream) {
  return release(recordInContext(__func__), address, "pooled buffer");
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  return allocate(recordInContext(__func__), address, size, "buffer");
}

CUresult cuMemFree(CUdeviceptr address) {
  return release(recordInContext(__func__), address, "buffer");
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes,
                                void **values, CUdeviceptr address) {
  return unlessFailed(recordInContext(__func__), [&] {
    Resource *buffer = findBuffer(address, 1);
    for (unsigned i = 0; i < count; ++i) {
      int &value = *static_cast<int *>(values[i]) = 0;
      if (buffer && attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
        value = CU_MEMORYTYPE_DEVICE;
      if (buffer && attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        value = buffer->device;
    }
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void *source, size_t size,
                           CUstream) {
  return unlessFailed(recordCopy(__func__, size, {target}),
                      [&] { std::memcpy(toHost(target), source, size); });
}

CUresult cuMemcpyDtoHAsync(void *target, CUdeviceptr source, size_t size,
                           CUstream stream) {
  return unlessFailed(recordCopy(__func__, size, {source}), [&] {
    std::string bytes(toHost(source), size);
    state().pending.emplace(
        stream, [=] { bytes.copy(static_cast<char *>(target), size); });
  });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, size_t size,
                           CUstream) {
  return unlessFailed(recordCopy(__func__, size, {target, source}), [&] {
    std::memcpy(toHost(target), toHost(source), size);
  });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  CUresult result = recordInContext(__func__);
  std::string ptx = static_cast<const char *>(image);
  if (ptx.find(".entry") == std::string::npos) {
    std::map<CUjit_option, void *> given;
    for (unsigned i = 0; i < count; ++i)
      given[options[i]] = values[i];
    std::snprintf(
        static_cast<char *>(given[CU_JIT_ERROR_LOG_BUFFER]),
        reinterpret_cast<size_t>(given[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]),
        "line 1: syntax error");
    return CUDA_ERROR_INVALID_PTX;
  }
  return unlessFailed(result, [&] {
    state().loadedImages.push_back(ptx);
    acquire(module, "module", ptx);
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return release(recordInContext(__func__), module, "module");
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
                             const char *name) {
  CUresult result = recordInContext(__func__);
  Resource *owner = find(module, "module");
  if (!owner || owner->contents.find(".entry " + std::string(name) + "(") ==
                    std::string::npos)
    return CUDA_ERROR_NOT_FOUND;
  return unlessFailed(result,
                      [&] { acquire(function, "function", name, module); });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned, CUstream stream, void **,
                        void **extra) {
  return unlessFailed(recordInContext(__func__), [&] {
    Resource *kernel = find(function, "function");
    if (!kernel || !find(kernel->parent, "module"))
      return;
    require(kernel->device == state().contextStack.back(),
            "the kernel is of another context");
    require(!extra, "arguments are passed one way only");
    state().launches.push_back({kernel->contents, gridX * gridY * gridZ,
                                blockX * blockY * blockZ, stream});
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
