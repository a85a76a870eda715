//===- ArrowChunk.cpp - Reading one Arrow array of strings ----------------===//

#include "ArrowChunk.h"

#include <algorithm>
#include <cstdlib>

using namespace tweeze::python;

namespace {
/// An element of the view layouts. A short string lies in it, from `prefix` on.
struct View {
  static constexpr int32_t kMaxInlineSize = 12;

  int32_t size;
  int32_t prefix;
  int32_t buffer;
  int32_t offset;
};
} // namespace

/// So that no row's place in a buffer of offsets or views overflows.
static constexpr int64_t kMaxRows = INT64_MAX / sizeof(View) - 1;

void tweeze::python::checkCounts(const ArrowArray &array, int64_t firstRow) {
  if (array.length < 0 || array.offset < 0 ||
      array.length > kMaxRows - std::max(array.offset, firstRow))
    raiseValueError("the Arrow array has an impossible length or offset");
  if (array.numBuffers < 0 ||
      (array.length != 0 && array.numBuffers != 0 && !array.buffers))
    raiseValueError("the Arrow array lacks its list of buffers");
}

std::optional<ArrowChunk::Layout>
ArrowChunk::getLayout(const ArrowSchema &schema) {
  std::string_view format = schema.format;
  if (schema.dictionary)
    return getLayout(*schema.dictionary) ? std::optional(Layout::Dictionary)
                                         : std::nullopt;
  if (format == "u" || format == "z")
    return Layout::Offsets;
  if (format == "U" || format == "Z")
    return Layout::LargeOffsets;
  if (format == "vu" || format == "vz")
    return Layout::Views;
  if (format.substr(0, 2) == "w:")
    return Layout::Records;
  if (format == "n")
    return Layout::Null;
  return std::nullopt;
}

ArrowChunk::ArrowChunk(const ArrowSchema &schema, const ArrowArray &array,
                       int64_t firstRow)
    : array(array), layout(*getLayout(schema)), firstRow(firstRow),
      keyFormat(schema.format[0]) {
  checkCounts(array, firstRow);
  // The buffers of an empty array may be missing.
  if (layout == Layout::Null || array.length == 0)
    return;
  if (layout == Layout::Records)
    recordSize = std::strtoll(schema.format + 2, nullptr, 10);
  bool hasTwoBuffers =
      layout == Layout::Records || layout == Layout::Dictionary;
  int64_t numBuffers = hasTwoBuffers ? 2 : 3;
  if (recordSize < 0 ||
      recordSize > INT64_MAX / (array.offset + array.length) ||
      array.numBuffers < numBuffers ||
      (array.numBuffers > numBuffers && layout != Layout::Views) ||
      (layout != Layout::Records && !array.buffers[1]) ||
      (layout == Layout::Dictionary && !array.dictionary))
    raiseValueError("the Arrow array does not have the layout of its type");

  if (layout == Layout::Offsets)
    checkOffsets<int32_t>();
  else if (layout == Layout::LargeOffsets)
    checkOffsets<int64_t>();
  else if (layout == Layout::Dictionary)
    dictionary =
        std::make_unique<ArrowChunk>(*schema.dictionary, *array.dictionary, 0);
  if (isPacked() && !getBytes() && getOffset(array.length) != 0)
    refuse(array.length - 1, "its offsets point outside their buffer");
}

void ArrowChunk::refuse(int64_t row, const char *reason) const {
  raiseValueError("row " + std::to_string(firstRow + row) +
                  " of the Arrow array is invalid: " + reason);
}

/// The interface gives no size for the bytes: they end at the last offset.
template <typename Offset>
void ArrowChunk::checkOffsets() const {
  if (load<Offset>(0) < 0)
    refuse(0, "its offsets point outside their buffer");
  auto runsBackwards = [&](int64_t row) {
    return load<Offset>(row) > load<Offset>(row + 1);
  };
  // A loop with no exit is vectorised.
  Offset anyDoes = 0;
  for (int64_t row = 0; row < array.length; ++row)
    anyDoes |= runsBackwards(row);
  for (int64_t row = 0; anyDoes && row < array.length; ++row)
    if (runsBackwards(row))
      refuse(row, "its offsets run backwards");
}

std::string_view ArrowChunk::readView(int64_t row) const {
  View view = load<View>(row);
  if (view.size >= 0 && view.size <= View::kMaxInlineSize)
    return {static_cast<const char *>(array.buffers[1]) +
                (array.offset + row) * sizeof(View) + offsetof(View, prefix),
            static_cast<size_t>(view.size)};
  // The validity and the views come first, and the buffers' sizes last.
  const void *sizes = array.buffers[array.numBuffers - 1];
  if (view.size < 0 || view.offset < 0 || view.buffer < 0 ||
      view.buffer >= array.numBuffers - 3 || !sizes ||
      !array.buffers[2 + view.buffer] ||
      int64_t(view.offset) + view.size > load<int64_t>(sizes, view.buffer))
    refuse(row, "its view points outside its buffer");
  return {static_cast<const char *>(array.buffers[2 + view.buffer]) +
              view.offset,
          static_cast<size_t>(view.size)};
}

int64_t ArrowChunk::readKey(int64_t row) const {
  auto read = [&]() -> int64_t {
    switch (keyFormat) {
    case 'c':
      return load<int8_t>(row);
    case 'C':
      return load<uint8_t>(row);
    case 's':
      return load<int16_t>(row);
    case 'S':
      return load<uint16_t>(row);
    case 'i':
      return load<int32_t>(row);
    case 'I':
      return load<uint32_t>(row);
    case 'l':
    case 'L':
      return load<int64_t>(row);
    default:
      refuse(row, "its dictionary key is not an integer");
    }
  };
  int64_t key = read();
  if (key < 0 || key >= dictionary->array.length)
    refuse(row, "its key is outside the dictionary");
  return key;
}
