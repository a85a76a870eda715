//===- PooledAllocator.cpp - Host memory that is kept for reuse -----------===//
//
// malloc returns a large block to the kernel when it is freed, so the next call
// faults every page in again, which takes longer than the gather that fills it.
// Large blocks are therefore mapped here, on huge pages, and a bounded number
// of freed bytes is kept for reuse, for a few seconds.
//
//===----------------------------------------------------------------------===//

#include "Runtime/HostAllocator.h"

#include "Runtime/Threads.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <thread>
#include <vector>

using namespace mlir::tweeze::runtime;
using Clock = std::chrono::steady_clock;

static constexpr size_t kHugePageSize = size_t(2) << 20;
static constexpr size_t kMinMappedSize = size_t(128) << 10;
static constexpr size_t kMaxCachedBytes = size_t(1) << 30;
static constexpr size_t kMaxCachedBlocks = 16;
static constexpr std::chrono::seconds kMaxIdleTime(5);

static size_t roundUp(size_t size, size_t powerOfTwo) {
  return (size + powerOfTwo - 1) & ~(powerOfTwo - 1);
}

/// Rounds up by at most an eighth, so that similar sizes share blocks.
static size_t getBlockSize(size_t size) {
  size_t step = kMinMappedSize / 8;
  while (step <= size / 16)
    step *= 2;
  return roundUp(size, step);
}

static void *mapBlock(size_t size) {
  // Only a range that is aligned to a huge page can be backed by one.
  size_t slack = size >= kHugePageSize ? kHugePageSize : 0;
  void *mapped = mmap(nullptr, size + slack, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return nullptr;
  if (slack == 0)
    return mapped;

  auto address = reinterpret_cast<uintptr_t>(mapped);
  size_t head = roundUp(address, kHugePageSize) - address;
  char *block = static_cast<char *>(mapped) + head;
  if (head != 0)
    munmap(mapped, head);
  munmap(block + size, slack - head);
#ifdef MADV_HUGEPAGE
  madvise(block, size, MADV_HUGEPAGE);
#endif
  return block;
}

namespace {
class PooledAllocator final : public Allocator {
public:
  static PooledAllocator &get() {
    // Never destroyed: results may be freed while the process exits.
    static PooledAllocator *instance = [] {
      // A child must not inherit the lock in the hands of another thread.
      // It has no sweeper, and would only copy the blocks when it wrote them.
      pthread_atfork([] { get().mutex.lock(); }, [] { get().mutex.unlock(); },
                     [] {
                       get().trimCache(/*maxBytes=*/0);
                       get().hasSweeper = false;
                       get().mutex.unlock();
                     });
      return new PooledAllocator;
    }();
    return *instance;
  }

  void *allocate(size_t size) override {
    if (size < kMinMappedSize)
      return allocateSmall(size);

    size = getBlockSize(size);
    std::scoped_lock lock(mutex);
    auto found =
        std::find_if(cache.rbegin(), cache.rend(),
                     [&](const Block &block) { return block.size == size; });
    if (found != cache.rend())
      return takeFromCache(std::next(found).base());
    if (void *block = mapBlock(size))
      return block;
    trimCache(/*maxBytes=*/0);
    return mapBlock(size);
  }

  void deallocate(void *pointer, size_t size) override {
    if (size < kMinMappedSize) {
      std::free(static_cast<void **>(pointer)[-1]);
      return;
    }
    size = getBlockSize(size);
    if (size > kMaxCachedBytes) {
      munmap(pointer, size);
      return;
    }
    std::scoped_lock lock(mutex);
    cache.push_back({pointer, size, Clock::now() + kMaxIdleTime});
    cachedBytes += size;
    if (!hasSweeper)
      hasSweeper = startThread("tweeze-sweeper", [this] { sweep(); });
    trimCache(hasSweeper ? kMaxCachedBytes : 0);
  }

private:
  struct Block {
    void *pointer;
    size_t size;
    Clock::time_point expiry;
  };

  /// Aligns by hand, with malloc's pointer stored in front, because
  /// aligned_alloc bypasses malloc's per-thread cache.
  static void *allocateSmall(size_t size) {
    void *base = std::malloc(size + kAllocationAlignment);
    if (!base)
      return nullptr;
    size_t padding = kAllocationAlignment -
                     reinterpret_cast<uintptr_t>(base) % kAllocationAlignment;
    void *aligned = static_cast<char *>(base) + padding;
    static_cast<void **>(aligned)[-1] = base;
    return aligned;
  }

  void *takeFromCache(std::vector<Block>::iterator block) {
    void *pointer = block->pointer;
    cachedBytes -= block->size;
    cache.erase(block);
    return pointer;
  }

  void unmapOldest() {
    size_t size = cache.front().size;
    munmap(takeFromCache(cache.begin()), size);
  }

  void trimCache(size_t maxBytes) {
    while (cachedBytes > maxBytes || cache.size() > kMaxCachedBlocks)
      unmapOldest();
  }

  /// Unmaps each block when it expires, until none is left.
  void sweep() {
    std::unique_lock lock(mutex);
    while (!cache.empty()) {
      Clock::time_point expiry = cache.front().expiry;
      if (expiry <= Clock::now()) {
        unmapOldest();
        continue;
      }
      lock.unlock();
      std::this_thread::sleep_until(expiry);
      lock.lock();
    }
    hasSweeper = false;
  }

  std::mutex mutex;
  /// Freed blocks, oldest first.
  std::vector<Block> cache;
  size_t cachedBytes = 0;
  bool hasSweeper = false;
};
} // namespace

Allocator &mlir::tweeze::runtime::getPooledAllocator() {
  return PooledAllocator::get();
}
