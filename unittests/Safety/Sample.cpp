//===- Sample.cpp - The functions of programs.mlir ------------------------===//

#include "Sample.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstring>
#include <random>

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::test;

std::vector<Sample> Sample::loadAll() {
  std::unique_ptr<MemoryBuffer> file = ExitOnError(TWEEZE_PROGRAMS ": ")(
      errorOrToExpected(MemoryBuffer::getFile(TWEEZE_PROGRAMS)));
  constexpr StringLiteral kSeparator = "// -----\n";
  auto [aliases, rest] = file->getBuffer().split(kSeparator);
  std::vector<Sample> samples;
  for (StringRef text : split(rest, kSeparator)) {
    auto [name, tail] = text.split("func.func @").second.split('(');
    Sample &sample = samples.emplace_back();
    sample.name = name;
    sample.source = (aliases + text).str();
    for (StringRef argument : drop_begin(split(tail.split(')').first, '%')))
      sample.argumentNames.push_back(argument.take_while(isAlpha).str());
  }
  return samples;
}

/// Returns a tensor whose element at each flat position is what `get` gives.
static Tensor fill(ElementType type, ArrayRef<int64_t> shape,
                   function_ref<int64_t(int64_t)> get) {
  Tensor tensor = cantFail(Tensor::allocate(type, shape));
  size_t size = getByteSize(type);
  auto *element = static_cast<char *>(tensor.getMutableData());
  for (int64_t i = 0, count = tensor.getNumElements(); i < count; ++i) {
    int64_t value = get(i);
    auto real = static_cast<float>(value);
    if (type == ElementType::F32)
      std::memcpy(element + i * size, &real, size);
    else
      std::memcpy(element + i * size, &value, size);
  }
  return tensor;
}

namespace {
class Drawer {
public:
  explicit Drawer(Sizes sizes)
      : sizes(sizes), random(sizes.count * 1000 + sizes.width + 1) {
    for (int64_t i = 0; i < sizes.count; ++i) {
      // Either end of the bytes has a string of the full width, or any other.
      int64_t size = draw(0, 2) == 0 ? sizes.width : draw(0, sizes.width);
      size_t end = bytes.size() + size;
      bool isNumber = draw(0, 1) == 0;
      constexpr StringLiteral kPieces[] = {"a", ".", "e", " ", "é", "語", "🙂"};
      while (bytes.size() < end)
        bytes += isNumber ? std::to_string(draw(0, 9))
                          : kPieces[draw(0, std::size(kPieces) - 1)].str();
      bytes.resize(end);
      offsets.push_back(static_cast<int64_t>(end));
    }
  }

  AnyTensor make(StringRef name, const TensorSpec &spec) {
    SmallVector<int64_t, 4> shape = spec.shape;
    int64_t next = sizes.count;
    for (int64_t &extent : shape)
      if (extent == TensorSpec::kDynamic)
        extent = std::exchange(next, sizes.width);

    ElementType type = spec.elementType;
    if (type == ElementType::String)
      return StringTensor{makeOffsets(ElementType::I64, 0, sizes.count),
                          makeOffsets(ElementType::I64, 1, sizes.count),
                          makeBytes(ElementType::U8)};
    if (name == "bytes")
      return makeBytes(type);
    if (name == "offsets")
      return makeOffsets(type, 0, sizes.count + 1);
    if (name == "begins" || name == "ends")
      return makeOffsets(type, name == "ends" ? 1 : 0, sizes.count);
    return fill(type, shape, [&](int64_t i) -> int64_t {
      if (name == "shape")
        return i == 0 ? sizes.count : sizes.width;
      // The first and the last row are those that border on other memory.
      if (name == "ids")
        return i < 2 ? (1 - i) * (sizes.count - 1) : draw(0, sizes.count - 1);
      if (name == "wild")
        return draw(-2, sizes.count + 1);
      if (name == "pos" || name == "len")
        return draw(-sizes.width - 1, sizes.width + 1);
      if (name == "zero")
        return 0;
      return draw(0, type == ElementType::Bool ? 1 : 5);
    });
  }

private:
  int64_t draw(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random() % (high - low + 1));
  }
  Tensor makeOffsets(ElementType type, int64_t first, int64_t count) const {
    return fill(type, count, [&](int64_t i) { return offsets[first + i]; });
  }
  Tensor makeBytes(ElementType type) const {
    return cantFail(Tensor::view(type, offsets.back(), bytes.data()).copy());
  }

  Sizes sizes;
  std::minstd_rand random;
  std::string bytes;
  std::vector<int64_t> offsets = {0};
};
} // namespace

std::vector<AnyTensor> Sample::makeArguments(const Signature &signature,
                                             Sizes sizes) const {
  Drawer drawer(sizes);
  std::vector<AnyTensor> arguments;
  for (auto [argument, spec] : zip_equal(argumentNames, signature.arguments))
    arguments.push_back(drawer.make(argument, spec));
  return arguments;
}
