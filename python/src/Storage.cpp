//===- Storage.cpp - Memory that a Python object owns ---------------------===//
//
// A small buffer lies inside its owner, since a second allocation would be a
// large part of a small call.
//
//===----------------------------------------------------------------------===//

#include "Storage.h"

#include "CAPI/BareCall.h"

#include <new>

using namespace tweeze::python;

static constexpr size_t kInnerSizeLimit = 1 << 16;

namespace {
struct Owner {
  PyObject base;
  /// Null if the buffer follows this.
  void *buffer;
  size_t size;
};
} // namespace

static PyTypeObject *ownerType = nullptr;

static void destroyOwner(PyObject *self) {
  auto *owner = reinterpret_cast<Owner *>(self);
  if (owner->buffer)
    tweezeBareBufferDestroy(owner->buffer, owner->size);
  PyObject_Free(self);
  Py_DECREF(ownerType);
}

Storage::Storage(size_t size) {
  // Nothing would see a write just outside an inner buffer.
  static const bool isWatched = tweezeBareBuffersAreWatched();
  bool isInner = size < kInnerSizeLimit && !isWatched;
  size_t room = isInner ? size + TweezeBareAlignment - alignof(Owner) : 0;
  auto *self = static_cast<Owner *>(PyObject_Malloc(sizeof(Owner) + room));
  if (!self)
    throw std::bad_alloc();
  self->buffer = isInner ? nullptr : tweezeBareBufferCreate(size);
  self->size = size;
  owner = nb::steal(PyObject_Init(&self->base, ownerType));
  data = self + 1;
  data = isInner ? std::align(TweezeBareAlignment, size, data, room)
                 : self->buffer;
  if (!data)
    throw std::bad_alloc();
}

void tweeze::python::bindStorage(nb::module_ &) {
  PyType_Slot slots[] = {
      {Py_tp_dealloc, reinterpret_cast<void *>(destroyOwner)}, {}};
  PyType_Spec spec = {"tweeze._core.Storage", sizeof(Owner), 0,
                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE |
                          Py_TPFLAGS_DISALLOW_INSTANTIATION,
                      slots};
  ownerType = reinterpret_cast<PyTypeObject *>(
      take(PyType_FromSpec(&spec)).release().ptr());
}
