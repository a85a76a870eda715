//===- Tensor.cpp - C API for arguments and results -----------------------===//

#include "tweeze-c/Tensor.h"

#include "Handles.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir::tweeze;

static_assert(TweezeElementTypeU8 == int(ElementType::U8) &&
              TweezeElementTypeF16 == int(ElementType::F16) &&
              TweezeElementTypeString == int(ElementType::String));
static_assert(TweezeMemorySpaceDevice == int(MemorySpace::Device));
static_assert(TweezeOwnershipConstant == int(Ownership::Constant) &&
              TweezeOwnershipBorrowed == int(Ownership::Borrowed));

TweezeError *tweezeTensorCreateView(TweezeElementType type, intptr_t rank,
                                    const int64_t *shape,
                                    const int64_t *strides, const void *data,
                                    TweezeMemorySpace space,
                                    TweezeTensor **tensor) {
  if (static_cast<unsigned>(type) >= TweezeElementTypeString)
    return wrapArgumentError("a view's elements must be numbers");
  if (rank < 0)
    return wrapArgumentError("a tensor's rank cannot be negative");
  llvm::ArrayRef<int64_t> extents(shape, rank);
  if (llvm::any_of(extents, [](int64_t extent) { return extent < 0; }))
    return wrapArgumentError("a tensor's extents cannot be negative");
  if (!data && !llvm::is_contained(extents, 0))
    return wrapArgumentError("only an empty tensor's data can be null");

  auto elementType = static_cast<ElementType>(type);
  Tensor::Storage storage;
  storage.space = static_cast<MemorySpace>(space);
  *tensor = new TweezeTensor{
      strides ? Tensor::view(elementType, extents, {strides, extents.size()},
                             data, std::move(storage))
              : Tensor::view(elementType, extents, data, std::move(storage))};
  return nullptr;
}

TweezeError *tweezeTensorCreateStrings(const TweezeTensor *begins,
                                       const TweezeTensor *ends,
                                       const TweezeTensor *bytes,
                                       TweezeTensor **tensor) {
  if (tweezeTensorGetElementType(begins) != TweezeElementTypeI64 ||
      tweezeTensorGetElementType(ends) != TweezeElementTypeI64)
    return wrapArgumentError("begins and ends must hold i64");
  TweezeElementType byteType = tweezeTensorGetElementType(bytes);
  if ((byteType != TweezeElementTypeI8 && byteType != TweezeElementTypeU8) ||
      tweezeTensorGetRank(bytes) != 1)
    return wrapArgumentError("bytes must hold i8 or ui8, and have rank 1");
  StringTensor strings{std::get<Tensor>(begins->value),
                       std::get<Tensor>(ends->value),
                       std::get<Tensor>(bytes->value)};
  if (strings.begins.getShape() != strings.ends.getShape())
    return wrapArgumentError("begins and ends must have the same shape");
  *tensor = new TweezeTensor{std::move(strings)};
  return nullptr;
}

void tweezeTensorDestroy(TweezeTensor *tensor) { delete tensor; }

TweezeElementType tweezeTensorGetElementType(const TweezeTensor *tensor) {
  const auto *numbers = std::get_if<Tensor>(&tensor->value);
  return numbers ? static_cast<TweezeElementType>(numbers->getElementType())
                 : TweezeElementTypeString;
}

static llvm::ArrayRef<int64_t> getShape(const TweezeTensor *tensor) {
  return std::visit([](const auto &value) { return value.getShape(); },
                    tensor->value);
}

intptr_t tweezeTensorGetRank(const TweezeTensor *tensor) {
  return static_cast<intptr_t>(getShape(tensor).size());
}

const int64_t *tweezeTensorGetShape(const TweezeTensor *tensor) {
  return getShape(tensor).data();
}

/// Returns a tensor's numbers, or the bytes of its strings.
static const Tensor &getContents(const TweezeTensor *tensor) {
  if (const auto *strings = std::get_if<StringTensor>(&tensor->value))
    return strings->bytes;
  return std::get<Tensor>(tensor->value);
}

const void *tweezeTensorGetData(const TweezeTensor *tensor) {
  return getContents(tensor).getData();
}

TweezeMemorySpace tweezeTensorGetMemorySpace(const TweezeTensor *tensor) {
  return static_cast<TweezeMemorySpace>(getContents(tensor).getStorage().space);
}

TweezeOwnership tweezeTensorGetOwnership(const TweezeTensor *tensor) {
  return static_cast<TweezeOwnership>(
      getContents(tensor).getStorage().ownership);
}

TweezeTensor *tweezeTensorCreateStringPart(const TweezeTensor *tensor,
                                           TweezeStringPart part) {
  const auto *strings = std::get_if<StringTensor>(&tensor->value);
  if (!strings)
    return nullptr;
  switch (part) {
  case TweezeStringPartBegins:
    return new TweezeTensor{strings->begins};
  case TweezeStringPartEnds:
    return new TweezeTensor{strings->ends};
  case TweezeStringPartBytes:
    return new TweezeTensor{strings->bytes};
  }
  return nullptr;
}
