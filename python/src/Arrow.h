//===- Arrow.h - The Arrow C data and stream interfaces ---------*- C++ -*-===//
//
// The layouts are fixed by Arrow's specification, which has each project
// declare them for itself.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_PYTHON_ARROW_H
#define TWEEZE_PYTHON_ARROW_H

#include "Bindings.h"

namespace tweeze::python {

struct ArrowSchema {
  static constexpr const char *kCapsuleName = "arrow_schema";
  static constexpr int64_t kNullable = 2;

  const char *format;
  const char *name;
  const char *metadata;
  int64_t flags;
  int64_t numChildren;
  ArrowSchema **children;
  ArrowSchema *dictionary;
  void (*release)(ArrowSchema *);
  void *privateData;
};

struct ArrowArray {
  static constexpr const char *kCapsuleName = "arrow_array";

  int64_t length;
  int64_t nullCount;
  int64_t offset;
  int64_t numBuffers;
  int64_t numChildren;
  const void **buffers;
  ArrowArray **children;
  ArrowArray *dictionary;
  void (*release)(ArrowArray *);
  void *privateData;
};

struct ArrowArrayStream {
  static constexpr const char *kCapsuleName = "arrow_array_stream";

  int (*getSchema)(ArrowArrayStream *, ArrowSchema *);
  int (*getNext)(ArrowArrayStream *, ArrowArray *);
  const char *(*getLastError)(ArrowArrayStream *);
  void (*release)(ArrowArrayStream *);
  void *privateData;
};

/// Returns a capsule that takes over `value`, and releases it unless a consumer
/// moves it out first.
template <typename T>
nb::object makeArrowCapsule(const T &value) {
  return nb::capsule(new T(value), T::kCapsuleName, [](void *pointer) noexcept {
    std::unique_ptr<T> owner(static_cast<T *>(pointer));
    if (owner->release)
      owner->release(owner.get());
  });
}

template <typename T>
T &openArrowCapsule(nb::handle capsule) {
  auto *value =
      static_cast<T *>(PyCapsule_GetPointer(capsule.ptr(), T::kCapsuleName));
  if (!value)
    throw nb::python_error();
  if (!value->release)
    raiseValueError("the Arrow capsule has already been consumed");
  return *value;
}

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_ARROW_H
