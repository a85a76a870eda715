//===- ArrowImport.cpp - Columns from the Arrow PyCapsule interface -------===//

#include "ArrowChunk.h"
#include "Pack.h"

#include <nanobind/stl/optional.h>

using namespace tweeze::python;

namespace {
/// The chunks of an Arrow array or stream, each in a capsule that owns it.
class ArrowColumn {
public:
  explicit ArrowColumn(nb::handle source) {
    if (!nb::hasattr(source, "__arrow_c_array__")) {
      readStream(source.attr("__arrow_c_stream__")());
      return;
    }
    nb::object pair = source.attr("__arrow_c_array__")();
    schemaCapsule = moveOut<ArrowSchema>(pair[0]);
    chunkCapsules.push_back(moveOut<ArrowArray>(pair[1]));
  }

  bool holdsStrings() const {
    return ArrowChunk::getLayout(getSchema()).has_value();
  }

  bool isText() const {
    const ArrowSchema *schema = &getSchema();
    while (schema->dictionary)
      schema = schema->dictionary;
    return !std::strpbrk(schema->format, "zZw");
  }

  /// Returns the first row that a validity bitmap marks as null.
  std::optional<int64_t> findNull() const {
    int64_t firstRow = 0;
    for (const nb::object &capsule : chunkCapsules) {
      const auto &array = openArrowCapsule<ArrowArray>(capsule);
      checkCounts(array, firstRow);
      for (int64_t row = 0; array.nullCount != 0 && row < array.length; ++row)
        if (isNullRow(array, row))
          return firstRow + row;
      firstRow += array.length;
    }
    return std::nullopt;
  }

  /// Returns (offsets, bytes).
  nb::tuple readStrings(nb::handle fillObject) const {
    const ArrowSchema &schema = getSchema();
    std::vector<ArrowChunk> chunks;
    nb::handle owner;
    int64_t count = 0;
    for (const nb::object &capsule : chunkCapsules) {
      const auto &array = openArrowCapsule<ArrowArray>(capsule);
      if (array.length == 0)
        continue;
      nb::gil_scoped_release release;
      chunks.emplace_back(schema, array, count);
      count += array.length;
      owner = capsule;
    }
    if (chunks.size() == 1 && chunks[0].isPacked() && !findNull())
      return share(chunks[0], owner);

    std::optional<std::string_view> fill = getFill(fillObject);
    return pack(count, [&](auto visit) {
      nb::gil_scoped_release release;
      int64_t position = 0;
      for (const ArrowChunk &chunk : chunks) {
        for (int64_t row = 0; row < chunk.array.length; ++row, ++position) {
          std::optional<std::string_view> string = chunk[row];
          if (!string && !fill) {
            nb::gil_scoped_acquire acquire;
            raiseError("null_string", position, nb::make_tuple(count));
          }
          visit(string ? *string : *fill);
        }
      }
    });
  }

private:
  const ArrowSchema &getSchema() const {
    return openArrowCapsule<ArrowSchema>(schemaCapsule);
  }

  /// Moving keeps any other consumer of `capsule` from releasing the value.
  template <typename T>
  static nb::object moveOut(nb::handle capsule) {
    T &value = openArrowCapsule<T>(capsule);
    nb::object own = makeArrowCapsule(value);
    value.release = nullptr;
    return own;
  }

  void readStream(nb::handle capsule) {
    auto &stream = openArrowCapsule<ArrowArrayStream>(capsule);
    auto fetch = [&](auto get, auto value) {
      int status = 0;
      {
        // The producer may wait for threads that need the GIL.
        nb::gil_scoped_release release;
        status = get(&stream, &value);
      }
      if (status != 0) {
        const char *reason = stream.getLastError(&stream);
        raiseValueError(std::string("the Arrow stream failed: ") +
                        (reason ? reason : std::strerror(status)));
      }
      return value;
    };
    schemaCapsule = makeArrowCapsule(fetch(stream.getSchema, ArrowSchema{}));
    // A stream of record batches can be read only once, and is no column.
    if (std::string_view(getSchema().format) == "+s")
      return;
    for (ArrowArray chunk;
         (chunk = fetch(stream.getNext, ArrowArray{})).release;)
      chunkCapsules.push_back(makeArrowCapsule(chunk));
  }

  static nb::tuple share(const ArrowChunk &chunk, nb::handle owner) {
    auto view = [&](TweezeElementType type, const void *data, int64_t size) {
      return viewOnHost(getDType(type), 1, &size, /*strides=*/nullptr, data,
                        nb::borrow(owner), /*isWritable=*/false);
    };
    const ArrowArray &array = chunk.array;
    nb::object bytes = view(TweezeElementTypeU8, chunk.getBytes(),
                            chunk.getOffset(array.length));
    if (chunk.layout == ArrowChunk::Layout::Records) {
      auto offsets = Elements<int64_t>::allocate(array.length + 1);
      for (int64_t row = 0; row <= array.length; ++row)
        offsets.data()[row] = chunk.getOffset(row);
      return nb::make_tuple(offsets.getObject(), bytes);
    }
    bool isLarge = chunk.layout == ArrowChunk::Layout::LargeOffsets;
    const char *first = static_cast<const char *>(array.buffers[1]) +
                        array.offset * (isLarge ? 8 : 4);
    nb::object offsets =
        view(isLarge ? TweezeElementTypeI64 : TweezeElementTypeI32, first,
             array.length + 1);
    return nb::make_tuple(Array::getReadable(offsets).object, bytes);
  }

  nb::object schemaCapsule;
  std::vector<nb::object> chunkCapsules;
};
} // namespace

void tweeze::python::bindArrowImport(nb::module_ &module) {
  nb::class_<ArrowColumn>(module, "ArrowColumn")
      .def(nb::init<nb::handle>())
      .def_prop_ro("holds_strings", &ArrowColumn::holdsStrings)
      .def_prop_ro("is_text", &ArrowColumn::isText)
      .def("find_null", &ArrowColumn::findNull)
      .def("read_strings", &ArrowColumn::readStrings, nb::arg().none());
}
