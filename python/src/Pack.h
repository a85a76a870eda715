//===- Pack.h - Copying foreign strings into one buffer ---------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_PACK_H
#define TWEEZE_PYTHON_PACK_H

#include "Array.h"

#include <limits>
#include <string_view>

namespace tweeze::python {

template <typename Offset, typename ForEach>
nb::tuple packWithOffsets(int64_t count, int64_t numBytes, ForEach &forEach) {
  auto offsetArray = Elements<Offset>::allocate(count + 1);
  auto byteArray = Elements<char>::allocate(numBytes);
  Offset *offsets = offsetArray.data();
  char *bytes = byteArray.data();
  int64_t used = 0;
  *offsets = 0;
  forEach([&](std::string_view string) {
    auto size = static_cast<int64_t>(string.size());
    if (size > numBytes - used)
      raiseValueError("the strings changed while they were being read");
    string.copy(bytes + used, size);
    *++offsets = static_cast<Offset>(used += size);
  });
  return nb::make_tuple(offsetArray.getObject(), byteArray.getObject());
}

/// Returns (offsets, bytes), with 32-bit offsets if they suffice. `forEach`
/// hands each of `count` strings to a callback, and is called twice.
template <typename ForEach>
nb::tuple pack(int64_t count, ForEach forEach) {
  int64_t numBytes = 0;
  forEach([&](std::string_view string) {
    if (__builtin_add_overflow(numBytes, string.size(), &numBytes))
      throw std::bad_alloc();
  });
  if (numBytes <= std::numeric_limits<int32_t>::max())
    return packWithOffsets<int32_t>(count, numBytes, forEach);
  return packWithOffsets<int64_t>(count, numBytes, forEach);
}

/// Returns the bytes of a `fill_null` argument, or nothing for None.
inline std::optional<std::string_view> getFill(nb::handle fill) {
  if (fill.is_none())
    return std::nullopt;
  auto bytes = nb::cast<nb::bytes>(fill);
  return std::string_view(bytes.c_str(), bytes.size());
}

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_PACK_H
