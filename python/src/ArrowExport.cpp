//===- ArrowExport.cpp - Strings to the Arrow PyCapsule interface ---------===//

#include "Array.h"
#include "Arrow.h"
#include "Utf8.h"

using namespace tweeze::python;

namespace {
/// What an exported array keeps alive.
struct Exported {
  nb::object owner;
  const void *buffers[3];

  /// A consumer may call this on any thread, even after Python has ended.
  static void release(ArrowArray *array) {
    array->release = nullptr;
    if (!nb::is_alive() || isShuttingDown())
      return;
    nb::gil_scoped_acquire acquire;
    delete static_cast<Exported *>(array->private_data);
  }
};
} // namespace

/// Returns the capsules (schema, array), or None if text is not valid UTF-8.
/// The offsets run from 0 to the size of the bytes.
template <typename Offset>
static nb::object exportStrings(nb::handle offsetArray, nb::handle byteArray,
                                bool asText) {
  Elements<Offset> offsets(offsetArray);
  Elements<uint8_t> bytes(byteArray);
  auto isValid = [&] {
    nb::gil_scoped_release release;
    return areUtf8(offsets.data(), offsets.size() - 1, bytes.data(),
                   bytes.size());
  };
  if (asText && !isValid())
    return nb::none();

  ArrowSchema schema{};
  if constexpr (sizeof(Offset) == sizeof(int64_t))
    schema.format = asText ? "U" : "Z";
  else
    schema.format = asText ? "u" : "z";
  schema.name = "";
  schema.flags = ARROW_FLAG_NULLABLE;
  schema.release = [](ArrowSchema *self) { self->release = nullptr; };

  auto *exported =
      new Exported{nb::make_tuple(offsets.getObject(), bytes.getObject()),
                   {/*validity=*/nullptr, offsets.data(), bytes.data()}};
  ArrowArray array{};
  array.length = offsets.size() - 1;
  array.n_buffers = std::size(exported->buffers);
  array.buffers = exported->buffers;
  array.release = Exported::release;
  array.private_data = exported;
  return nb::make_tuple(makeArrowCapsule(schema), makeArrowCapsule(array));
}

void tweeze::python::bindArrowExport(nb::module_ &module) {
  module.def("to_arrow", [](nb::handle offsets, nb::handle bytes, bool asText,
                            bool isLarge) {
    return isLarge ? exportStrings<int64_t>(offsets, bytes, asText)
                   : exportStrings<int32_t>(offsets, bytes, asText);
  });
  module.def("arrow_format", [](nb::handle schema) {
    return nb::str(openArrowCapsule<ArrowSchema>(schema).format);
  });
}
