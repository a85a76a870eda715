//===- ArrowChunk.h - Reading one Arrow array of strings --------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_ARROWCHUNK_H
#define TWEEZE_PYTHON_ARROWCHUNK_H

#include "Arrow.h"

#include <cstring>
#include <optional>
#include <string_view>

namespace tweeze::python {

/// Refuses with a ValueError an array of any type whose counts cannot be true,
/// given that `firstRow` rows come before it. Nothing else may read it first.
void checkCounts(const ArrowArray &array, int64_t firstRow);

/// Returns whether the validity bitmap marks a row as null.
inline bool isNullRow(const ArrowArray &array, int64_t row) {
  if (array.nullCount == 0 || array.numBuffers == 0 || !array.buffers[0])
    return false;
  int64_t bit = array.offset + row;
  return !(static_cast<const uint8_t *>(array.buffers[0])[bit / 8] >> bit % 8 &
           1);
}

/// Reads strings in any of Arrow's layouts, and refuses with a ValueError those
/// that point outside their buffers. Needs no GIL.
class ArrowChunk {
public:
  enum class Layout { Null, Offsets, LargeOffsets, Views, Records, Dictionary };

  /// Returns nothing unless the type holds strings.
  static std::optional<Layout> getLayout(const ArrowSchema &schema);

  /// Errors count rows from `firstRow`.
  ArrowChunk(const ArrowSchema &schema, const ArrowArray &array,
             int64_t firstRow);

  /// Returns nothing for a null.
  std::optional<std::string_view> operator[](int64_t row) const {
    if (layout == Layout::Null || isNullRow(array, row))
      return std::nullopt;
    if (layout == Layout::Dictionary)
      return (*dictionary)[readKey(row)];
    if (layout == Layout::Views)
      return readView(row);
    int64_t begin = getOffset(row);
    return std::string_view(getBytes() + begin, getOffset(row + 1) - begin);
  }

  /// Returns whether the rows lie one after another in one buffer.
  bool isPacked() const {
    return layout == Layout::Offsets || layout == Layout::LargeOffsets ||
           layout == Layout::Records;
  }
  /// Returns that buffer, and where a row begins in it.
  const char *getBytes() const {
    return static_cast<const char *>(array.buffers[array.numBuffers - 1]);
  }
  int64_t getOffset(int64_t row) const {
    if (layout == Layout::Records)
      return (array.offset + row) * recordSize;
    return layout == Layout::Offsets ? load<int32_t>(row) : load<int64_t>(row);
  }

  const ArrowArray &array;
  const Layout layout;

private:
  /// Arrow recommends alignment, but does not promise it.
  template <typename T>
  static T load(const void *buffer, int64_t index) {
    T value;
    std::memcpy(&value, static_cast<const char *>(buffer) + index * sizeof(T),
                sizeof(T));
    return value;
  }
  template <typename T>
  T load(int64_t row) const {
    return load<T>(array.buffers[1], array.offset + row);
  }

  template <typename Offset>
  void checkOffsets() const;
  std::string_view readView(int64_t row) const;
  int64_t readKey(int64_t row) const;
  [[noreturn]] void refuse(int64_t row, const char *reason) const;

  int64_t firstRow;
  int64_t recordSize = 0;
  char keyFormat;
  std::unique_ptr<ArrowChunk> dictionary;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_ARROWCHUNK_H
