//===- Gather.h - The eager gather_nd's dispatch ----------------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_GATHER_H
#define TWEEZE_PYTHON_GATHER_H

#include "Bindings.h"

namespace tweeze::python {

/// Returns the result of a small gather_nd of numbers on the CPU, if one of its
/// kind ran lately. Otherwise, and on any failure, returns null and raises
/// nothing. `mode` and `device` are recognised by their identity.
nb::object tryGather(nb::handle params, nb::handle indices, int64_t batchDims,
                     nb::handle mode, nb::handle device) noexcept;

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_GATHER_H
