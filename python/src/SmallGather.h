//===- SmallGather.h - A gather_nd with little overhead ---------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_SMALLGATHER_H
#define TWEEZE_PYTHON_SMALLGATHER_H

#include "Bindings.h"

namespace tweeze::python {

/// Returns the result of a small gather_nd of numbers on the CPU, if one of its
/// kind ran lately. Otherwise, and on any failure, returns null and raises
/// nothing. `mode` and the device's name, `cpu`, are recognised by identity.
nb::object tryGather(nb::handle params, nb::handle indices, int64_t batchDims,
                     nb::handle mode, nb::handle cpu) noexcept;

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_SMALLGATHER_H
