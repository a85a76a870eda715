//===- GatherShortcut.cpp - The callable that tw.gather_nd is -------------===//
//
// Entering a Python function takes as long as NumPy does to gather a few
// elements. So gather_nd is wrapped in an object that tries the usual small
// calls itself, and hands every other call, and any that fails, to the
// function. It binds, pickles and shows its signature as the function would.
//
//===----------------------------------------------------------------------===//

#include "SmallGather.h"

#include <structmember.h>

using namespace tweeze::python;

namespace {
struct Shortcut {
  PyObject base;
  vectorcallfunc call;
  PyObject *function;
  PyObject *attributes;
  PyObject *weakReferences;
};

/// Python interns the strings that a program spells out, so these are found by
/// their identity. Any other way to spell them takes the ordinary way.
struct Words {
  PyObject *batchDims = PyUnicode_InternFromString("batch_dims");
  PyObject *outOfBounds = PyUnicode_InternFromString("out_of_bounds");
  PyObject *defaultMode = PyUnicode_InternFromString("default");
  PyObject *cpu = PyUnicode_InternFromString("cpu");
};
} // namespace

static const Words *words = nullptr;

static Shortcut &unwrap(PyObject *self) {
  return *reinterpret_cast<Shortcut *>(self);
}

static nb::object tryCall(PyObject *const *arguments, Py_ssize_t numPositional,
                          PyObject *keywords) {
  if (numPositional != 2 && numPositional != 3)
    return {};
  PyObject *batchDims = numPositional == 3 ? arguments[2] : nullptr;
  PyObject *mode = words->defaultMode;
  for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); ++i) {
    PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
    if (keyword == words->outOfBounds)
      mode = arguments[numPositional + i];
    else if (keyword == words->batchDims && !batchDims)
      batchDims = arguments[numPositional + i];
    else
      return {};
  }
  if (batchDims && !PyLong_CheckExact(batchDims))
    return {};
  // An overflow gives -1, which is refused.
  int overflows = 0;
  return tryGather(arguments[0], arguments[1],
                   batchDims ? PyLong_AsLongAndOverflow(batchDims, &overflows)
                             : 0,
                   mode, words->cpu);
}

static PyObject *call(PyObject *self, PyObject *const *arguments, size_t count,
                      PyObject *keywords) {
  if (nb::object result =
          tryCall(arguments, PyVectorcall_NARGS(count), keywords))
    return result.release().ptr();
  return PyObject_Vectorcall(unwrap(self).function, arguments, count, keywords);
}

static PyObject *bind(PyObject *self, PyObject *instance, PyObject *) {
  return instance && instance != Py_None ? PyMethod_New(self, instance)
                                         : Py_NewRef(self);
}

static PyObject *show(PyObject *self) {
  return PyObject_Repr(unwrap(self).function);
}

/// What it lacks, such as `__code__`, is the function's.
static PyObject *getAttribute(PyObject *self, PyObject *name) {
  PyObject *own = PyObject_GenericGetAttr(self, name);
  if (own || !PyErr_ExceptionMatches(PyExc_AttributeError))
    return own;
  PyErr_Clear();
  return PyObject_GetAttr(unwrap(self).function, name);
}

static PyObject *reduce(PyObject *self, PyObject *) {
  return PyObject_GetAttrString(self, "__qualname__");
}

static nb::object createType() {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Shortcut, call), READONLY,
       nullptr},
      {"__dictoffset__", T_PYSSIZET, offsetof(Shortcut, attributes), READONLY,
       nullptr},
      {"__weaklistoffset__", T_PYSSIZET, offsetof(Shortcut, weakReferences),
       READONLY, nullptr},
      {}};
  static PyGetSetDef properties[] = {{"__dict__", PyObject_GenericGetDict,
                                      PyObject_GenericSetDict, nullptr,
                                      nullptr},
                                     {}};
  static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS, nullptr},
                                  {}};
  PyType_Slot slots[] = {
      {Py_tp_call, reinterpret_cast<void *>(PyVectorcall_Call)},
      {Py_tp_descr_get, reinterpret_cast<void *>(bind)},
      {Py_tp_getattro, reinterpret_cast<void *>(getAttribute)},
      {Py_tp_getset, properties},
      {Py_tp_members, members},
      {Py_tp_methods, methods},
      {Py_tp_repr, reinterpret_cast<void *>(show)},
      {}};
  PyType_Spec spec = {"tweeze._core.Shortcut", sizeof(Shortcut), 0,
                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL |
                          Py_TPFLAGS_IMMUTABLETYPE |
                          Py_TPFLAGS_DISALLOW_INSTANTIATION,
                      slots};
  return take(PyType_FromSpec(&spec));
}

/// The result is never freed, so its type needs no collecting.
static nb::object addShortcut(nb::handle function) {
  if (!words)
    words = new Words;
  nb::object type = createType();
  nb::object shortcut = take(
      PyType_GenericAlloc(reinterpret_cast<PyTypeObject *>(type.ptr()), 0));
  shortcut.inc_ref();
  unwrap(shortcut.ptr()).call = call;
  unwrap(shortcut.ptr()).function = function.inc_ref().ptr();
  return nb::module_::import_("functools")
      .attr("update_wrapper")(shortcut, function);
}

void tweeze::python::bindGatherShortcut(nb::module_ &module) {
  module.def("add_gather_shortcut", addShortcut);
}
