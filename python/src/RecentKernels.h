//===- RecentKernels.h - The gather kernels last asked for ------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_RECENTKERNELS_H
#define TWEEZE_PYTHON_RECENTKERNELS_H

#include "GatherPlan.h"

#include <algorithm>
#include <array>

namespace tweeze::python {

/// Returns what a weak reference refers to, or null if that is gone.
inline nb::object lock(nb::handle weak) noexcept {
#if PY_VERSION_HEX >= 0x030D0000
  PyObject *object = nullptr;
  PyWeakref_GetRef(weak.ptr(), &object);
  return nb::steal(object);
#else
  PyObject *object = PyWeakref_GET_OBJECT(weak.ptr());
  return object == Py_None ? nb::object() : nb::borrow(object);
#endif
}

/// The last few kernels that were asked for, for as long as Python's own cache
/// keeps them. Asking that takes longer than a tiny call. The GIL guards it.
class RecentKernels {
public:
  static RecentKernels &get() {
    // Never destroyed, since Python may be gone by then.
    static auto *instance = new RecentKernels;
    return *instance;
  }

  /// Returns a weak reference to a live kernel, or null.
  nb::handle find(nb::handle device, nb::handle mode,
                  const GatherKind &kind) const noexcept {
    for (const Entry &entry : entries)
      if (device.is(entry.device) && mode.is(entry.mode) &&
          kind == entry.kind && lock(entry.weak))
        return entry.weak;
    return {};
  }

  void add(nb::handle device, nb::handle mode, const GatherKind &kind,
           nb::handle kernel) {
    Entry entry{nb::borrow(device), nb::borrow(mode), kind,
                nb::weakref(kernel)};
    std::swap(entry, entries.back());
    std::rotate(entries.begin(), entries.end() - 1, entries.end());
  }

private:
  struct Entry {
    nb::object device;
    nb::object mode;
    GatherKind kind;
    nb::object weak;
  };

  /// The newest first.
  std::array<Entry, 16> entries;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_RECENTKERNELS_H
