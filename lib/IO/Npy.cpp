//===- Npy.cpp - The elements of a .npy file ------------------------------===//

#include "tweeze/IO/Formats.h"

#include "NpyHeader.h"
#include "Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::io;

namespace {
struct NumpyType {
  ElementType type;
  StringLiteral code;
  StringLiteral name;
  /// What else NumPy takes for it on 64-bit Linux, between spaces.
  StringLiteral aliases;
};

struct Dtype {
  ElementType type = ElementType::String;
  StringRef name = "strings";
  uint64_t itemSize = 0;
  /// The size of the pieces that have a byte order: 4 for NumPy's U strings,
  /// and 1 for its S strings.
  unsigned unitSize = 1;
  bool isSwapped = false;
};
} // namespace

static constexpr NumpyType kNumpyTypes[] = {
    {ElementType::Bool, "b1", "bool", "? bool_ bool8"},
    {ElementType::I8, "i1", "int8", "b byte"},
    {ElementType::I16, "i2", "int16", "h short"},
    {ElementType::I32, "i4", "int32", "i intc"},
    {ElementType::I64, "i8", "int64", "l q n p int int_ intp long longlong"},
    {ElementType::U8, "u1", "uint8", "B ubyte"},
    {ElementType::U16, "u2", "uint16", "H ushort"},
    {ElementType::U32, "u4", "uint32", "I uintc"},
    {ElementType::U64, "u8", "uint64", "L Q N P uint uintp ulong ulonglong"},
    {ElementType::F16, "f2", "float16", "e half"},
    // The format has no bfloat16; ml_dtypes saves it as two raw bytes.
    {ElementType::BF16, "V2", "bfloat16", ""},
    {ElementType::F32, "f4", "float32", "f single"},
    {ElementType::F64, "f8", "float64", "d double float float_"},
    {ElementType::Complex64, "c8", "complex64", "F csingle"},
    {ElementType::Complex128, "c16", "complex128",
     "D cdouble cfloat complex complex_"}};

static constexpr char kNativeOrder = sys::IsBigEndianHost ? '>' : '<';
static constexpr char kSwappedOrder = sys::IsBigEndianHost ? '<' : '>';

static const NumpyType &getNumpyType(ElementType type) {
  return *find_if(kNumpyTypes,
                  [&](const NumpyType &entry) { return entry.type == type; });
}

static Expected<Dtype> parseDtype(StringRef descr) {
  Dtype dtype;
  dtype.isSwapped = descr.starts_with(kSwappedOrder);
  StringRef code = descr.ltrim("<>|=");
  if (code.starts_with("O") || code.starts_with("object"))
    return fail("holds pickled Python objects, which are never loaded; "
                "convert them with astype before np.save");
  if (code.empty())
    return fail("has no dtype");
  // A letter and a size, which may have leading zeros.
  uint32_t width = 0;
  bool isSized = !code.drop_front().getAsInteger(10, width);
  std::string plain =
      isSized ? code.front() + std::to_string(width) : code.str();

  for (const NumpyType &entry : kNumpyTypes) {
    if (entry.code == plain || entry.name == plain ||
        is_contained(split(entry.aliases, ' '), plain)) {
      dtype.type = entry.type;
      dtype.name = entry.name;
      dtype.itemSize = getByteSize(entry.type);
      dtype.unitSize = getByteSize(getPartType(entry.type));
      return dtype;
    }
  }
  if (code == "c" || (isSized && StringRef("SUa").contains(code.front()))) {
    dtype.unitSize = code.starts_with("U") ? sizeof(UTF32) : 1;
    dtype.itemSize = code == "c" ? 1 : uint64_t{width} * dtype.unitSize;
    return dtype;
  }
  return fail("has the unsupported dtype " + quote(descr));
}

static Error checkType(const Dtype &dtype, const TensorSpec &spec) {
  if (dtype.type == spec.elementType)
    return Error::success();
  StringRef wanted = spec.elementType == ElementType::String
                         ? "str"
                         : StringRef(getNumpyType(spec.elementType).name);
  return fail("holds " + dtype.name + ", but the function takes " + spec.str() +
              "; save it as " + wanted);
}

static Error checkSize(StringRef data, ArrayRef<int64_t> shape,
                       uint64_t itemSize) {
  // As in NumPy, an empty array's other extents must not overflow either.
  uint64_t size = std::max<uint64_t>(itemSize, 1);
  for (int64_t extent : shape)
    size = SaturatingMultiply<uint64_t>(size, std::max<int64_t>(extent, 1));
  if (!isUInt<63>(size))
    return fail("has a shape too large for any array");
  if (itemSize == 0 || is_contained(shape, 0))
    size = 0;
  if (data.size() == size)
    return Error::success();
  return fail(formatv("{0}: its header promises {1} bytes of elements, but {2} "
                      "follow",
                      data.size() < size ? "is truncated"
                                         : "holds more than one array's bytes",
                      size, data.size()));
}

/// Returns the bytes of the items, row-major and in the host's byte order.
static Expected<Tensor> copyItems(StringRef data, const NpyHeader &header,
                                  const Dtype &dtype) {
  SmallVector<int64_t, 4> shape = {static_cast<int64_t>(data.size())};
  SmallVector<int64_t> strides = {1};
  if (header.isFortranOrder) {
    // An item's bytes are one more dimension.
    auto stride = static_cast<int64_t>(dtype.itemSize);
    shape = header.shape;
    shape.push_back(stride);
    strides.clear();
    for (int64_t extent : header.shape)
      strides.push_back(std::exchange(stride, stride * extent));
    strides.push_back(1);
  }
  Expected<Tensor> copy =
      Tensor::view(ElementType::U8, shape, strides, data.data(), {}).copy();
  if (!copy)
    return copy;

  MutableArrayRef bytes(static_cast<char *>(copy->getMutableData()),
                        data.size());
  if (dtype.isSwapped)
    for (char *unit = bytes.begin(); unit != bytes.end();
         unit += dtype.unitSize)
      std::reverse(unit, unit + dtype.unitSize);
  if (dtype.type == ElementType::Bool)
    for (char &byte : bytes)
      byte = static_cast<char>(byte != 0);
  return copy;
}

/// Replaces `utf8` with the text of a U string. LLVM's wrapper would take a
/// leading U+FEFF for a byte order mark.
static bool convertUnicodeItem(StringRef item, std::string &utf8) {
  utf8.resize(item.size());
  char *next = utf8.data();
  for (size_t offset = 0; offset < item.size(); offset += sizeof(UTF32))
    if (!ConvertCodePointToUTF8(
            support::endian::read32(item.data() + offset, endianness::native),
            next))
      return false;
  utf8.resize(next - utf8.data());
  return true;
}

static Error addStrings(StringRef items, const Dtype &dtype,
                        TensorCollector &collector) {
  std::string utf8;
  for (size_t offset = 0; offset < items.size(); offset += dtype.itemSize) {
    StringRef item = items.substr(offset, dtype.itemSize);
    if (dtype.unitSize == sizeof(UTF32)) {
      if (!convertUnicodeItem(item, utf8))
        return fail("string " + Twine(offset / dtype.itemSize) +
                    " is not valid Unicode");
      item = utf8;
    }
    collector.addString(item.rtrim('\0'));
  }
  return Error::success();
}

/// A few bytes of header can ask for any number of these.
static Expected<AnyTensor> makeEmptyStrings(ArrayRef<int64_t> shape) {
  static constexpr int64_t kZero = 0;
  Expected<Tensor> zeros =
      Tensor::view(ElementType::I64, shape, SmallVector<int64_t>(shape.size()),
                   &kZero, {})
          .copy();
  if (!zeros)
    return zeros.takeError();
  return StringTensor{*zeros, *zeros,
                      Tensor::view(ElementType::U8, {0}, &kZero)};
}

Expected<AnyTensor> io::parseNpy(StringRef buffer, const TensorSpec &spec) {
  Expected<NpyHeader> header = NpyHeader::consume(buffer);
  if (!header)
    return header.takeError();
  Expected<Dtype> dtype = parseDtype(header->descr);
  if (!dtype)
    return dtype.takeError();
  if (Error error = checkType(*dtype, spec))
    return std::move(error);
  if (Error error = checkShape(header->shape, spec))
    return std::move(error);
  if (Error error = checkSize(buffer, header->shape, dtype->itemSize))
    return std::move(error);

  if (dtype->itemSize == 0)
    return makeEmptyStrings(header->shape);
  Expected<Tensor> items = copyItems(buffer, *header, *dtype);
  if (!items)
    return items.takeError();
  if (dtype->type != ElementType::String)
    return Tensor::view(dtype->type, header->shape, items->getData(),
                        items->getStorage());
  TensorCollector collector(spec);
  if (Error error = addStrings(
          {static_cast<const char *>(items->getData()), buffer.size()}, *dtype,
          collector))
    return std::move(error);
  return collector.finish(header->shape);
}

static void printHeader(const Twine &code, ArrayRef<int64_t> shape,
                        raw_ostream &os) {
  NpyHeader{(Twine(kNativeOrder) + code).str(), /*isFortranOrder=*/false,
            SmallVector<int64_t, 4>(shape)}
      .print(os);
}

static Error printArray(const Tensor &tensor, raw_ostream &os) {
  ElementType type = tensor.getElementType();
  printHeader(getNumpyType(type).code, tensor.getShape(), os);
  os.write(static_cast<const char *>(tensor.getData()),
           tensor.getNumElements() * getByteSize(type));
  return Error::success();
}

/// Returns the code points of valid UTF-8, as bytes in `storage`.
static StringRef convertToUtf32(StringRef utf8, std::vector<UTF32> &storage) {
  storage.resize(utf8.size() + 1);
  const UTF8 *source = utf8.bytes_begin();
  UTF32 *next = storage.data();
  ConvertUTF8toUTF32(&source, utf8.bytes_end(), &next, next + storage.size(),
                     strictConversion);
  return {reinterpret_cast<const char *>(storage.data()),
          (next - storage.data()) * sizeof(UTF32)};
}

/// Prints U strings if all are UTF-8, and otherwise S strings.
static Error printArray(const StringTensor &tensor, raw_ostream &os) {
  int64_t count = tensor.getNumElements();
  bool isText = true;
  for (int64_t i = 0; i < count; ++i) {
    if (tensor[i].ends_with('\0'))
      return fail("string " + Twine(i) +
                  " ends in a NUL, which NumPy would drop; use .json");
    isText = isText && isUtf8(tensor[i]);
  }

  std::vector<UTF32> storage;
  auto encode = [&](int64_t i) {
    return isText ? convertToUtf32(tensor[i], storage) : tensor[i];
  };
  size_t unitSize = isText ? sizeof(UTF32) : 1;
  size_t itemSize = unitSize;
  for (int64_t i = 0; i < count; ++i)
    itemSize = std::max(itemSize, encode(i).size());

  printHeader((isText ? "U" : "S") + Twine(itemSize / unitSize),
              tensor.getShape(), os);
  for (int64_t i = 0; i < count; ++i) {
    StringRef item = encode(i);
    (os << item).write_zeros(itemSize - item.size());
  }
  return Error::success();
}

Error io::printNpy(const AnyTensor &tensor, raw_ostream &os) {
  return std::visit([&](const auto &value) { return printArray(value, os); },
                    tensor);
}
