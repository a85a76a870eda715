//===- Tensor.cpp - Arguments and results of compiled functions -----------===//

#include "tweeze/JIT/Tensor.h"

#include "tweeze/JIT/Errors.h"
#include "tweeze/Runtime/Allocator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tweeze;

namespace {
struct ElementInfo {
  StringLiteral name;
  size_t byteSize;
};
} // namespace

static const ElementInfo &getInfo(ElementType type) {
  // In the order of the enumerators.
  static constexpr ElementInfo kInfos[] = {{"i1", 1},
                                           {"i8", 1},
                                           {"i16", 2},
                                           {"i32", 4},
                                           {"i64", 8},
                                           {"ui8", 1},
                                           {"ui16", 2},
                                           {"ui32", 4},
                                           {"ui64", 8},
                                           {"f16", 2},
                                           {"bf16", 2},
                                           {"f32", 4},
                                           {"f64", 8},
                                           {"complex<f32>", 8},
                                           {"complex<f64>", 16},
                                           {"!tweeze.string", 0}};
  return kInfos[static_cast<size_t>(type)];
}

StringRef mlir::tweeze::getName(ElementType type) { return getInfo(type).name; }

size_t mlir::tweeze::getByteSize(ElementType type) {
  return getInfo(type).byteSize;
}

/// Returns `factor` times the number of elements, saturated.
static uint64_t multiplyExtents(ArrayRef<int64_t> shape, uint64_t factor) {
  for (int64_t extent : shape)
    factor = SaturatingMultiply<uint64_t>(factor, extent);
  return factor;
}

Tensor Tensor::view(ElementType type, ArrayRef<int64_t> shape,
                    const void *data) {
  return view(type, shape, data, Storage());
}

Tensor Tensor::view(ElementType type, ArrayRef<int64_t> shape, const void *data,
                    Storage storage) {
  SmallVector<int64_t, 4> strides(shape.size());
  uint64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim])
    strides[dim] = static_cast<int64_t>(stride);
  return view(type, shape, strides, data, std::move(storage));
}

Tensor Tensor::view(ElementType type, ArrayRef<int64_t> shape,
                    ArrayRef<int64_t> strides, const void *data,
                    Storage storage) {
  assert(type != ElementType::String && "strings need a StringTensor");
  assert(shape.size() == strides.size() && "expected a stride per extent");
  Tensor tensor;
  tensor.type = type;
  tensor.data = data;
  tensor.shape.assign(shape.begin(), shape.end());
  tensor.strides.assign(strides.begin(), strides.end());
  tensor.storage = std::move(storage);
  return tensor;
}

Expected<Tensor> Tensor::allocate(ElementType type, ArrayRef<int64_t> shape) {
  if (any_of(shape, [](int64_t extent) { return extent < 0; }))
    return make_error<ArgumentError>("a tensor's extents cannot be negative");
  uint64_t size = multiplyExtents(shape, getByteSize(type));
  void *data =
      isUInt<63>(size) ? runtime::getHostAllocator().allocate(size) : nullptr;
  if (!data)
    return make_error<Failure>(FailureKind::OutOfMemory,
                               "cannot allocate " + std::to_string(size) +
                                   " bytes");
  std::shared_ptr<void> owner(data, [size](void *pointer) {
    runtime::getHostAllocator().deallocate(pointer, size);
  });
  return view(type, shape, data,
              {std::move(owner), MemorySpace::Host, Ownership::Owned});
}

int64_t Tensor::getNumElements() const {
  return static_cast<int64_t>(multiplyExtents(shape, 1));
}

void *Tensor::getMutableData() const {
  assert(storage.ownership == Ownership::Owned && "the memory is not ours");
  return const_cast<void *>(data);
}

bool Tensor::isContiguous() const {
  uint64_t expected = 1;
  for (size_t dim = shape.size(); dim-- > 0; expected *= shape[dim])
    if (shape[dim] != 1 && static_cast<uint64_t>(strides[dim]) != expected)
      return is_contained(shape, 0);
  return true;
}

/// Copies the elements at `source` to `next` and beyond, and returns the end.
static char *copyElements(const char *source, ArrayRef<int64_t> shape,
                          ArrayRef<int64_t> strides, int64_t elementSize,
                          char *next) {
  if (shape.empty() || (shape.size() == 1 && strides[0] == 1)) {
    size_t size = multiplyExtents(shape, elementSize);
    std::memcpy(next, source, size);
    return next + size;
  }
  for (int64_t i = 0; i < shape[0]; ++i)
    next =
        copyElements(source + i * strides[0] * elementSize, shape.drop_front(),
                     strides.drop_front(), elementSize, next);
  return next;
}

Expected<Tensor> Tensor::copy() const {
  if (storage.space != MemorySpace::Host)
    return make_error<ArgumentError>("cannot copy a tensor on a device");
  Expected<Tensor> result = allocate(type, shape);
  if (result && getNumElements() != 0)
    copyElements(static_cast<const char *>(data), shape, strides,
                 static_cast<int64_t>(getByteSize(type)),
                 static_cast<char *>(result->getMutableData()));
  return result;
}

Expected<StringTensor> StringTensor::create(ArrayRef<int64_t> shape,
                                            ArrayRef<StringRef> strings) {
  if (uint64_t count = multiplyExtents(shape, 1); count != strings.size())
    return make_error<ArgumentError>("the shape holds " + Twine(count) +
                                     " strings, but got " +
                                     Twine(strings.size()));
  int64_t numBytes = 0;
  for (StringRef string : strings)
    numBytes += static_cast<int64_t>(string.size());
  Expected<Tensor> bytes = Tensor::allocate(ElementType::U8, {numBytes});
  if (!bytes)
    return bytes.takeError();
  Expected<Tensor> offsets = Tensor::allocate(
      ElementType::I64, {static_cast<int64_t>(strings.size()) + 1});
  if (!offsets)
    return offsets.takeError();

  auto *characters = static_cast<char *>(bytes->getMutableData());
  auto *begins = static_cast<int64_t *>(offsets->getMutableData());
  int64_t *ends = begins + 1;
  begins[0] = 0;
  for (auto [i, string] : enumerate(strings))
    ends[i] = llvm::copy(string, characters + begins[i]) - characters;
  auto viewOffsets = [&](const int64_t *first) {
    return Tensor::view(ElementType::I64, shape, first, offsets->getStorage());
  };
  return StringTensor{viewOffsets(begins), viewOffsets(ends), *bytes};
}

StringRef StringTensor::operator[](int64_t position) const {
  int64_t begin = begins.getElements<int64_t>()[position];
  int64_t end = ends.getElements<int64_t>()[position];
  return {static_cast<const char *>(bytes.getData()) + begin,
          static_cast<size_t>(end - begin)};
}
