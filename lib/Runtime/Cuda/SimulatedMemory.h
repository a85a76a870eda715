//===- SimulatedMemory.h - The simulator's device memory --------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_CUDA_SIMULATEDMEMORY_H
#define TWEEZE_LIB_RUNTIME_CUDA_SIMULATEDMEMORY_H

#include "tweeze/Runtime/Cuda/Gpu.h"

#include <deque>
#include <vector>

namespace mlir::tweeze::runtime::cuda {

/// Memory in an address space of its own. No address is valid on the host, and
/// each allocation has a terabyte to itself, so an access that strays from one
/// does not land in another. Not thread-safe.
class SimulatedMemory {
public:
  /// Returns 0 if there is no room. The bytes are garbage, as on a GPU.
  uint64_t allocate(uint64_t size);
  /// Returns whether `address` was the start of an allocation.
  bool deallocate(uint64_t address);

  /// Returns where the host keeps `size` bytes, or null if they are not all
  /// inside one live allocation.
  char *resolve(uint64_t address, uint64_t size) const {
    const Allocation *allocation = find(address);
    uint64_t offset = getOffset(address);
    if (!allocation || !allocation->data || offset > allocation->size ||
        size > allocation->size - offset)
      return nullptr;
    return allocation->data + offset;
  }

  /// Says why `resolve` refuses an access at `address`.
  std::string explain(uint64_t address) const;

  uint64_t getNumLiveAllocations() const {
    return allocations.size() - freeSlots.size();
  }

private:
  struct Allocation {
    char *data = nullptr;
    uint64_t size = 0;
  };

  /// An address is a slot's number above a position in that slot. Slots start
  /// where no x86-64 or AArch64 process has memory, and an allocation starts in
  /// the middle of its slot.
  static constexpr unsigned kSlotShift = 40;
  static constexpr uint64_t kFirstSlot = uint64_t(0x408) << 12;
  static constexpr uint64_t kStart = uint64_t(1) << (kSlotShift - 1);

  static uint64_t getSlot(uint64_t address) {
    return (address >> kSlotShift) - kFirstSlot;
  }
  static uint64_t getOffset(uint64_t address) {
    return (address & (2 * kStart - 1)) - kStart;
  }
  const Allocation *find(uint64_t address) const {
    uint64_t slot = getSlot(address);
    return slot < allocations.size() ? &allocations[slot] : nullptr;
  }

  std::vector<Allocation> allocations;
  /// Oldest first.
  std::deque<uint64_t> freeSlots;
};

} // namespace mlir::tweeze::runtime::cuda

#endif // TWEEZE_LIB_RUNTIME_CUDA_SIMULATEDMEMORY_H
