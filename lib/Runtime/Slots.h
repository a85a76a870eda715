//===- Slots.h - How values cross an entry point ----------------*- C++ -*-===//
//
// Each function that was public ends up behind an EntryPoint, to be called
// inside a CallScope. Arguments and results are laid out in 8-byte slots, with
// each number or pointer at the start of its own:
//
//   a number:          itself
//   a complex number:  its real part, its imaginary part
//   a tensor:          base, data, offset, its extents, its strides
//   a string tensor:   the tensors begins, ends and bytes
//
// Compiled code never reads or frees through an argument's `base`, but hands it
// on to the results that borrow from the argument. The `base` of any other
// result is a buffer of the CallScope, or else the result is a constant.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_RUNTIME_SLOTS_H
#define TWEEZE_LIB_RUNTIME_SLOTS_H

#include <cstdint>
#include <cstring>

namespace mlir::tweeze::runtime::slots {

using EntryPoint = void (*)(const uint64_t *arguments, uint64_t *results,
                            int64_t *status);

/// Where a tensor's `data` and its extents are among its slots.
constexpr size_t kDataSlot = 1;
constexpr size_t kShapeSlot = 3;

constexpr size_t countForTensor(size_t rank) { return kShapeSlot + 2 * rank; }

/// Returns enough slots for any value of `rank`.
constexpr size_t countForAny(size_t rank) {
  return 2 * countForTensor(rank) + countForTensor(1);
}

/// The numbers that make up one element.
struct Parts {
  size_t count;
  size_t size;
};

template <typename Slots>
void appendScalar(Slots &slots, const void *element, Parts parts) {
  for (size_t i = 0; i < parts.count; ++i)
    std::memcpy(&slots.emplace_back(),
                static_cast<const char *>(element) + i * parts.size,
                parts.size);
}

template <typename Slots>
void appendTensor(Slots &slots, const void *base, const void *data, size_t rank,
                  const int64_t *shape, const int64_t *strides) {
  size_t first = slots.size();
  slots.resize(first + countForTensor(rank));
  uint64_t *next = &slots[first];
  *next++ = reinterpret_cast<uintptr_t>(base);
  *next++ = reinterpret_cast<uintptr_t>(data);
  *next++ = 0;
  for (size_t dim = 0; dim < rank; ++dim) {
    next[dim] = shape[dim];
    next[rank + dim] = strides[dim];
  }
}

template <typename Slots, typename List>
void appendTensor(Slots &slots, const void *base, const void *data,
                  const List &shape, const List &strides) {
  appendTensor(slots, base, data, shape.size(), shape.data(), strides.data());
}

/// A result, which is contiguous.
struct TensorResult {
  void *base;
  const void *data;
  const int64_t *shape;
};

/// These two read a result, and move `next` past it.
inline void takeScalar(const uint64_t *&next, void *element, Parts parts) {
  for (size_t i = 0; i < parts.count; ++i)
    std::memcpy(static_cast<char *>(element) + i * parts.size, next++,
                parts.size);
}

inline TensorResult takeTensor(const uint64_t *&next, size_t rank) {
  const uint64_t *first = next;
  next += countForTensor(rank);
  return {reinterpret_cast<void *>(first[0]),
          reinterpret_cast<const void *>(first[kDataSlot]),
          reinterpret_cast<const int64_t *>(first + kShapeSlot)};
}

} // namespace mlir::tweeze::runtime::slots

#endif // TWEEZE_LIB_RUNTIME_SLOTS_H
