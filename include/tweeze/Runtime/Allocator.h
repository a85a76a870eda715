//===- Allocator.h - Memory for compiled code -------------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_RUNTIME_ALLOCATOR_H
#define TWEEZE_RUNTIME_ALLOCATOR_H

#include <cstddef>

namespace mlir::tweeze::runtime {

/// Generated code relies on every allocation having this alignment.
constexpr size_t kAllocationAlignment = 64;

/// A thread-safe source of buffers.
class Allocator {
public:
  virtual ~Allocator() = default;

  /// Returns null if there is no room. A `size` of 0 still gives a pointer of
  /// its own, since buffers are told apart by address.
  virtual void *allocate(size_t size) = 0;
  /// Takes back a buffer, given the `size` that it was allocated with.
  virtual void deallocate(void *pointer, size_t size) = 0;
};

/// Returns the allocator of host memory, which lives as long as the process.
Allocator &getHostAllocator();

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_RUNTIME_ALLOCATOR_H
