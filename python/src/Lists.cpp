//===- Lists.cpp - What nested lists hold ---------------------------------===//

#include "Interruptible.h"

using namespace tweeze::python;

static bool isList(PyObject *object) {
  return PyList_Check(object) || PyTuple_Check(object);
}

namespace {
struct Survey {
  void visit(nb::handle list, int depth) {
    if (depth == NPY_MAXDIMS)
      raiseError("too_many_dimensions");
    // A signal handler may change the list.
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(list.ptr()); ++i) {
      PyObject *item = PySequence_Fast_GET_ITEM(list.ptr(), i);
      if (Py_TYPE(item) != lastType) {
        if (isList(item))
          visit(nb::borrow(item), depth + 1);
        else
          types.add(nb::handle(lastType = Py_TYPE(item)));
      }
      checkSignalsAt(numVisited++);
    }
  }

  nb::set types;
  PyTypeObject *lastType = nullptr;
  int64_t numVisited = 0;
};
} // namespace

/// Returns the types of all that is in a list or a tuple, or in those inside
/// it. It takes a small part of the time that NumPy takes to convert them.
static nb::set findLeafTypes(nb::handle list) {
  if (!isList(list.ptr()))
    throw nb::type_error("expected a list or a tuple");
  Survey survey;
  survey.visit(list, 0);
  return survey.types;
}

void tweeze::python::bindLists(nb::module_ &module) {
  module.def("find_leaf_types", findLeafTypes);
}
