//===- GuardedAllocator.cpp - Buffers against inaccessible pages ----------===//
//
// Each buffer has pages of its own, between two that fault. The rest of its
// pages holds a pattern, which shows a stray write when the buffer is freed.
//
//===----------------------------------------------------------------------===//

#include "Runtime/HostAllocator.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

using namespace mlir::tweeze;
using namespace mlir::tweeze::runtime;

/// Only streaming stores need kAllocationAlignment, and they write results that
/// are larger than this. Such a buffer may end a little short of its guard.
static constexpr size_t kMaxUnalignedSize = size_t(256) << 10;
static constexpr char kPattern = 0x5A;

static std::optional<GuardedEnd> getRequestedEnd() {
  const char *text = std::getenv("TWEEZE_INTERNAL_GUARD");
  if (text && text == std::string_view("front"))
    return GuardedEnd::Front;
  if (text && text == std::string_view("back"))
    return GuardedEnd::Back;
  return std::nullopt;
}

static thread_local std::optional<GuardedEnd> chosenEnd;

namespace {
class GuardedAllocator final : public Allocator {
public:
  void *allocate(size_t size) override {
    size_t room = getRoom(size);
    void *mapped = mmap(nullptr, room + 2 * pageSize, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
      return nullptr;
    char *first = static_cast<char *>(mapped) + pageSize;
    // QEMU refuses an empty range.
    if (room != 0 && mprotect(first, room, PROT_READ | PROT_WRITE) != 0) {
      munmap(mapped, room + 2 * pageSize);
      return nullptr;
    }

    size_t before =
        chosenEnd.value_or(defaultEnd) == GuardedEnd::Front ? 0 : room - size;
    if (size > kMaxUnalignedSize)
      before -= before % kAllocationAlignment;
    // A small buffer is filled too, or reading it too early would give zeros.
    std::memset(first, kPattern, size > kMaxUnalignedSize ? before : room);
    std::fill(first + before + size, first + room, kPattern);
    return first + before;
  }

  void deallocate(void *pointer, size_t size) override {
    char *data = static_cast<char *>(pointer);
    char *first = data - reinterpret_cast<uintptr_t>(data) % pageSize;
    size_t room = getRoom(size);
    auto isWritten = [](char byte) { return byte != kPattern; };
    if (std::any_of(first, data, isWritten) ||
        std::any_of(data + size, first + room, isWritten)) {
      std::fprintf(stderr, "tweeze: a write outside a buffer of %zu bytes\n",
                   size);
      std::abort();
    }
    munmap(first - pageSize, room + 2 * pageSize);
  }

private:
  size_t getRoom(size_t size) const {
    return (size + pageSize - 1) / pageSize * pageSize;
  }

  size_t pageSize = getpagesize();
  GuardedEnd defaultEnd = getRequestedEnd().value_or(GuardedEnd::Back);
};
} // namespace

Allocator &runtime::getGuardedAllocator() {
  // Never destroyed: results may be freed while the process exits.
  static auto *instance = new GuardedAllocator;
  return *instance;
}

void runtime::chooseGuardedEnd(GuardedEnd end) { chosenEnd = end; }

bool runtime::isGuardRequested() { return getRequestedEnd().has_value(); }
