//===- SimulatedMemory.cpp - The simulator's device memory ----------------===//

#include "SimulatedMemory.h"

#include "tweeze/Runtime/Allocator.h"

#include <cstring>

using namespace mlir::tweeze::runtime::cuda;

/// A slot rests until this many others were freed, to catch a use after free.
static constexpr size_t kQuarantinedSlots = 4096;
static constexpr size_t kMaxSlots = size_t(1) << 20;
static constexpr int kGarbage = 0xA5;

uint64_t SimulatedMemory::allocate(uint64_t size) {
  if (size >= kStart || getNumLiveAllocations() == kMaxSlots)
    return 0;
  auto *data = static_cast<char *>(getHostAllocator().allocate(size));
  if (!data)
    return 0;
  std::memset(data, kGarbage, size);

  uint64_t slot = allocations.size();
  if (freeSlots.size() > kQuarantinedSlots) {
    slot = freeSlots.front();
    freeSlots.pop_front();
  } else {
    allocations.emplace_back();
  }
  allocations[slot] = {data, size};
  return ((kFirstSlot + slot) << kSlotShift) + kStart;
}

bool SimulatedMemory::deallocate(uint64_t address) {
  if (getOffset(address) != 0 || !resolve(address, 0))
    return false;
  Allocation &allocation = allocations[getSlot(address)];
  getHostAllocator().deallocate(allocation.data, allocation.size);
  allocation = {};
  freeSlots.push_back(getSlot(address));
  return true;
}

std::string SimulatedMemory::explain(uint64_t address) const {
  const Allocation *allocation = find(address);
  if (!allocation)
    return "is not in device memory";
  if (!allocation->data)
    return "is in freed memory";
  return "is out of bounds, at offset " +
         std::to_string(static_cast<int64_t>(getOffset(address))) +
         " of an allocation of " + std::to_string(allocation->size) + " bytes";
}
