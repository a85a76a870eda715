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
  /// Of the buffer, or of the room for it.
  size_t size;
};
} // namespace

static PyTypeObject *ownerType = nullptr;

/// The memory of the last owner of an inner buffer to die, which a loop's next
/// call can take. The GIL guards it.
static Owner *spare = nullptr;

static void destroyOwner(PyObject *self) {
  auto *owner = reinterpret_cast<Owner *>(self);
  if (owner->buffer)
    tweezeBareBufferDestroy(owner->buffer, owner->size);
  else
    owner = std::exchange(spare, owner);
  if (owner)
    PyObject_Free(owner);
  Py_DECREF(ownerType);
}

/// Returns the memory of an owner that is followed by `room` bytes.
static Owner *allocateOwner(size_t room) {
  if (spare && spare->size == room)
    return std::exchange(spare, nullptr);
  if (void *memory = PyObject_Malloc(sizeof(Owner) + room))
    return static_cast<Owner *>(memory);
  throw std::bad_alloc();
}

Storage::Storage(size_t size) {
  // Nothing would see a write just outside an inner buffer.
  static const bool isWatched = tweezeBareBuffersAreWatched();
  bool isInner = size < kInnerSizeLimit && !isWatched;
  // Is enough at any address, and the same for similar sizes.
  size_t room =
      isInner ? (size / TweezeBareAlignment + 2) * TweezeBareAlignment : 0;
  Owner *self = allocateOwner(room);
  self->buffer = isInner ? nullptr : tweezeBareBufferCreate(size);
  self->size = self->buffer ? size : room;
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
