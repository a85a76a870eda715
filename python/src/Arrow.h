//===- Arrow.h - Arrow's C interface, in Python's capsules ------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_ARROW_H
#define TWEEZE_PYTHON_ARROW_H

#include "Bindings.h"

#include <nanoarrow/nanoarrow.h>

namespace tweeze::python {

template <typename T>
constexpr const char *getArrowCapsuleName() {
  if constexpr (std::is_same_v<T, ArrowSchema>)
    return "arrow_schema";
  return std::is_same_v<T, ArrowArray> ? "arrow_array" : "arrow_array_stream";
}

/// Returns a capsule that takes over `value`, and releases it unless a consumer
/// moves it out first.
template <typename T>
nb::object makeArrowCapsule(const T &value) {
  return nb::capsule(new T(value), getArrowCapsuleName<T>(),
                     [](void *pointer) noexcept {
                       std::unique_ptr<T> owner(static_cast<T *>(pointer));
                       if (owner->release)
                         owner->release(owner.get());
                     });
}

template <typename T>
T &openArrowCapsule(nb::handle capsule) {
  auto *value = static_cast<T *>(
      PyCapsule_GetPointer(capsule.ptr(), getArrowCapsuleName<T>()));
  if (!value)
    throw nb::python_error();
  if (!value->release)
    raiseValueError("the Arrow capsule has already been consumed");
  return *value;
}

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_ARROW_H
