//===- Simulator.cpp - A GPU that is played by the CPU --------------------===//

#include "tweeze/Runtime/Cuda/Simulator.h"

#include "SimulatedMemory.h"
#include "tweeze/Runtime/Allocator.h"

#include <csetjmp>
#include <cstring>
#include <mutex>
#include <numeric>
#include <pthread.h>
#include <random>

using namespace mlir::tweeze;
using namespace mlir::tweeze::runtime::cuda;

/// CUDA's limits, which are the same on every chip.
static constexpr Dim3 kMaxGrid = {0x7FFFFFFF, 65535, 65535};
static constexpr Dim3 kMaxBlock = {1024, 1024, 64};
static constexpr uint64_t kMaxBlockSize = 1024;

static uint64_t toAddress(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

static uint64_t getVolume(Dim3 size) {
  return uint64_t(size.x) * size.y * size.z;
}

static Dim3 getCoordinates(uint64_t position, Dim3 size) {
  return {static_cast<uint32_t>(position % size.x),
          static_cast<uint32_t>(position / size.x % size.y),
          static_cast<uint32_t>(position / size.x / size.y)};
}

static bool isWithin(Dim3 size, Dim3 limit) {
  return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z &&
         getVolume(size) != 0;
}

static std::string toString(Dim3 dim) {
  return "(" + std::to_string(dim.x) + ", " + std::to_string(dim.y) + ", " +
         std::to_string(dim.z) + ")";
}

static Error makeError(const std::string &message) {
  return {FailureKind::Device, "cuda-sim: " + message};
}

namespace {
/// Visits [0, count) in a random order, without storing it.
class Shuffle {
public:
  Shuffle(uint64_t count, std::mt19937_64 &random)
      : count(count), position(random() % count), step(random() % count) {
    while (std::gcd(step, count) != 1)
      ++step;
  }
  uint64_t next() { return position = (position + step) % count; }

private:
  uint64_t count;
  uint64_t position;
  uint64_t step;
};

/// Does each operation at once, so every stream is always finished.
class Simulator final : public Gpu {
public:
  static Simulator &get() {
    // Never destroyed: results may be freed while the process exits.
    static Simulator *instance = [] {
      // A child must not inherit the lock in the hands of another thread. This
      // lock is taken before the host allocator's, so it is registered after.
      (void)runtime::getHostAllocator();
      auto unlock = [] { get().mutex.unlock(); };
      pthread_atfork([] { get().mutex.lock(); }, unlock, unlock);
      return new Simulator;
    }();
    return *instance;
  }

  MaybeError allocate(size_t size, StreamHandle, void *&pointer) override {
    std::scoped_lock lock(mutex);
    uint64_t address = memory.allocate(size);
    if (!address)
      return Error{FailureKind::OutOfMemory, "cuda-sim: out of memory"};
    pointer = reinterpret_cast<void *>(address);
    return std::nullopt;
  }

  MaybeError deallocate(void *pointer, StreamHandle) override {
    std::scoped_lock lock(mutex);
    if (!memory.deallocate(toAddress(pointer)))
      return makeError("the pointer to free is not that of an allocation");
    return std::nullopt;
  }

  MaybeError owns(const void *pointer, bool &owned) override {
    std::scoped_lock lock(mutex);
    owned = memory.resolve(toAddress(pointer), 0) != nullptr;
    return std::nullopt;
  }

  MaybeError upload(void *target, const void *source, size_t size,
                    StreamHandle) override {
    std::scoped_lock lock(mutex);
    ++counters.uploads;
    MaybeError error = checkCopy(target, size);
    if (!error)
      std::memcpy(memory.resolve(toAddress(target), size), source, size);
    return error;
  }

  MaybeError download(void *target, const void *source, size_t size,
                      StreamHandle) override {
    std::scoped_lock lock(mutex);
    ++counters.waits;
    MaybeError error = checkCopy(source, size);
    if (!error)
      std::memcpy(target, memory.resolve(toAddress(source), size), size);
    return error;
  }

  MaybeError copy(void *target, const void *source, size_t size,
                  StreamHandle) override {
    std::scoped_lock lock(mutex);
    for (const void *pointer : {source, static_cast<const void *>(target)})
      if (MaybeError error = checkCopy(pointer, size))
        return error;
    std::memmove(memory.resolve(toAddress(target), size),
                 memory.resolve(toAddress(source), size), size);
    return std::nullopt;
  }

  MaybeError loadModule(const void *image, ModuleHandle &module) override {
    module = const_cast<void *>(image);
    return std::nullopt;
  }

  MaybeError unloadModule(ModuleHandle) override { return std::nullopt; }

  MaybeError getKernel(ModuleHandle module, const char *name,
                       KernelHandle &kernel) override {
    for (auto *entry = static_cast<SimulatedKernel *>(module); entry->name;
         ++entry) {
      if (std::strcmp(entry->name, name) == 0) {
        kernel = entry;
        return std::nullopt;
      }
    }
    return makeError(std::string("there is no kernel ") + name);
  }

  MaybeError launch(KernelHandle handle, Dim3 grid, Dim3 block,
                    void **arguments, StreamHandle) override {
    const auto &kernel = *static_cast<const SimulatedKernel *>(handle);
    if (!isWithin(grid, kMaxGrid) || !isWithin(block, kMaxBlock) ||
        getVolume(block) > kMaxBlockSize ||
        (kernel.maxBlockSize && getVolume(block) > kernel.maxBlockSize))
      return makeError(std::string("illegal launch of ") + kernel.name +
                       " with grid " + toString(grid) + " and block " +
                       toString(block));

    std::scoped_lock lock(mutex);
    ++counters.launches;
    registers.gridSize = grid;
    registers.blockSize = block;
    if (runGrid(kernel, arguments))
      return std::nullopt;
    return makeError(describeFault() + " (kernel " + kernel.name + ", block " +
                     toString(registers.blockId) + ", thread " +
                     toString(registers.threadId) + ")");
  }

  MaybeError orderAfter(StreamHandle, StreamHandle) override {
    return std::nullopt;
  }

  MaybeError synchronize(StreamHandle) override { return synchronizeAll(); }

  MaybeError synchronizeAll() override {
    std::scoped_lock lock(mutex);
    ++counters.waits;
    return std::nullopt;
  }

  SimulatorCounters getCounters() {
    std::scoped_lock lock(mutex);
    counters.liveAllocations = memory.getNumLiveAllocations();
    return counters;
  }

  struct Access {
    uint64_t address;
    uint64_t size;
    uint64_t alignment;
    bool isStore;

    bool isAligned() const { return (address & (alignment - 1)) == 0; }
  };

  /// Runs inside `launch`, which holds the lock.
  void *resolve(const Access &access) {
    char *data = memory.resolve(access.address, access.size);
    if (data && access.isAligned())
      return data;
    fault = access;
    std::longjmp(abandonLaunch, 1);
  }

private:
  Simulator() { // NOLINT(bugprone-random-generator-seed)
    properties.computeCapability = 90;
    // A small device, so that modest inputs already go round grid-stride loops.
    properties.numMultiprocessors = 1;
  }

  MaybeError checkCopy(const void *pointer, size_t size) const {
    if (memory.resolve(toAddress(pointer), size))
      return std::nullopt;
    return makeError("a copy of " + std::to_string(size) + " bytes " +
                     memory.explain(toAddress(pointer)));
  }

  /// Returns false on a fault. Nothing between here and `resolve` has a
  /// destructor, so jumping out is safe.
  bool runGrid(const SimulatedKernel &kernel, void **arguments) {
    if (setjmp(abandonLaunch))
      return false;
    uint64_t numBlocks = getVolume(registers.gridSize);
    uint64_t numThreads = getVolume(registers.blockSize);
    Shuffle blocks(numBlocks, random);
    for (uint64_t block = 0; block < numBlocks; ++block) {
      registers.blockId = getCoordinates(blocks.next(), registers.gridSize);
      Shuffle threads(numThreads, random);
      for (uint64_t thread = 0; thread < numThreads; ++thread) {
        registers.threadId =
            getCoordinates(threads.next(), registers.blockSize);
        kernel.run(arguments, &registers);
      }
    }
    return true;
  }

  std::string describeFault() const {
    std::string text = std::string(fault.isStore ? "a store" : "a load") +
                       " of " + std::to_string(fault.size) + " bytes ";
    if (memory.resolve(fault.address, fault.size))
      return text + "is not aligned to " + std::to_string(fault.alignment);
    return text + memory.explain(fault.address);
  }

  std::mutex mutex;
  SimulatedMemory memory;
  SimulatorCounters counters;
  /// Seeded alike in every process, so that a fault reproduces.
  std::mt19937_64 random;

  /// The launch in progress.
  ThreadRegisters registers;
  Access fault{};
  std::jmp_buf abandonLaunch{};
};
} // namespace

/// It is made on loading, for the same reason as the host's allocator.
[[maybe_unused]] static const Simulator &loaded = Simulator::get();

Gpu &runtime::cuda::getSimulator() { return Simulator::get(); }

SimulatorCounters runtime::cuda::getSimulatorCounters() {
  return Simulator::get().getCounters();
}

void *tweezeRtSimAccess(uint64_t address, uint64_t size, uint64_t alignment,
                        int32_t isStore) {
  // A memcpy of nothing may be given any pointer.
  if (size == 0)
    return nullptr;
  return Simulator::get().resolve({address, size, alignment, isStore != 0});
}
