//===- NpyHeader.cpp - The header of a .npy file --------------------------===//
//
// A magic string, two bytes of version, a little-endian length, and a Python
// dictionary of that length:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
//
//===----------------------------------------------------------------------===//

#include "NpyHeader.h"

#include "Support.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::tweeze::io;

static constexpr StringLiteral kMagic = "\x93NUMPY";
static constexpr size_t kLengthOffset = kMagic.size() + 2;

static size_t getLengthSize(unsigned version) { return version == 1 ? 2 : 4; }

static bool consumeToken(StringRef &text, StringRef token) {
  text = text.ltrim();
  return text.consume_front(token);
}

static bool consumeString(StringRef &text, StringRef &string) {
  // Python 2 may have written a prefix.
  consumeToken(text, "u");
  for (StringRef mark : {"'", "\""}) {
    if (text.consume_front(mark) && text.contains(mark)) {
      std::tie(string, text) = text.split(mark);
      return true;
    }
  }
  return false;
}

/// Consumes items, each followed by a comma or by `close`.
static bool consumeItems(StringRef &text, StringRef open, StringRef close,
                         function_ref<bool()> consumeItem) {
  if (!consumeToken(text, open))
    return false;
  while (!consumeToken(text, close)) {
    if (!consumeItem())
      return false;
    if (!consumeToken(text, ","))
      return consumeToken(text, close);
  }
  return true;
}

static bool consumeShape(StringRef &text, SmallVectorImpl<int64_t> &shape) {
  shape.clear();
  return consumeItems(text, "(", ")", [&] {
    int64_t &extent = shape.emplace_back();
    if (text.consumeInteger(10, extent))
      return false;
    // Python 2 wrote long integers so.
    text.consume_front("L");
    return extent >= 0;
  });
}

static Expected<NpyHeader> parseDictionary(StringRef dictionary) {
  NpyHeader header;
  StringRef text = dictionary;
  StringRef descr;
  bool hasOrder = false;
  bool hasShape = false;
  bool isStructured = false;
  bool isParsed = consumeItems(text, "{", "}", [&] {
    StringRef key;
    if (!consumeString(text, key) || !consumeToken(text, ":"))
      return false;
    if (key == "descr") {
      isStructured = consumeToken(text, "[");
      return !isStructured && consumeString(text, descr);
    }
    if (key == "fortran_order") {
      header.isFortranOrder = consumeToken(text, "True");
      return hasOrder = header.isFortranOrder || consumeToken(text, "False");
    }
    return hasShape = key == "shape" && consumeShape(text, header.shape);
  });
  if (isStructured)
    return fail("holds a structured array; save one of its fields");
  if (!isParsed || descr.empty() || !hasOrder || !hasShape ||
      !text.trim().empty())
    return fail("has a malformed .npy header: " + quote(dictionary));
  header.descr = descr;
  return header;
}

Expected<NpyHeader> NpyHeader::consume(StringRef &buffer) {
  if (buffer.starts_with("PK"))
    return fail("is a zip archive, such as .npz; save one array with np.save");
  if (buffer.starts_with("\x80"))
    return fail("is a pickle, which is never loaded; save the array with "
                "np.save");
  if (!kMagic.starts_with(buffer.take_front(kMagic.size())))
    return fail("is not a .npy file: it starts with " +
                quote(buffer.take_front(kMagic.size())));

  auto truncated = [] { return fail("is truncated within its header"); };
  if (buffer.size() < kLengthOffset)
    return truncated();
  unsigned version = buffer.bytes_begin()[kMagic.size()];
  if (version < 1 || version > 3)
    return fail("has .npy version " + Twine(version) + "; expected 1, 2 or 3");
  size_t start = kLengthOffset + getLengthSize(version);
  if (buffer.size() < start)
    return truncated();
  const char *field = buffer.data() + kLengthOffset;
  size_t length = version == 1 ? support::endian::read16le(field)
                               : support::endian::read32le(field);
  if (buffer.size() - start < length)
    return truncated();

  StringRef dictionary = buffer.substr(start, length);
  buffer = buffer.drop_front(start + length);
  return parseDictionary(dictionary);
}

void NpyHeader::print(raw_ostream &os) const {
  std::string text = "{'descr': '" + descr + "', 'fortran_order': " +
                     (isFortranOrder ? "True" : "False") + ", 'shape': (";
  for (int64_t extent : shape)
    text += std::to_string(extent) + ",";
  text += ")}";

  // Padding lets a reader map the elements in place.
  constexpr size_t kAlignment = 64;
  uint8_t version = isUInt<16>(text.size() + kAlignment) ? 1 : 2;
  size_t start = kLengthOffset + getLengthSize(version);
  size_t length = alignTo(start + text.size() + 1, kAlignment) - start;
  text.resize(length - 1, ' ');

  os << kMagic << version << '\0';
  if (version == 1)
    support::endian::write<uint16_t>(os, length, endianness::little);
  else
    support::endian::write<uint32_t>(os, length, endianness::little);
  os << text << '\n';
}
