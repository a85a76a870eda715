//===- Storage.h - Memory that a Python object owns -------------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_STORAGE_H
#define TWEEZE_PYTHON_STORAGE_H

#include "Bindings.h"

namespace tweeze::python {

/// Room for the result of a bare call.
struct Storage {
  /// Throws if there is no room, and leaves no error set in Python.
  explicit Storage(size_t size);

  nb::object owner;
  void *data;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_STORAGE_H
