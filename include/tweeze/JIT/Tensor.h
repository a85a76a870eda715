//===- Tensor.h - Arguments and results of compiled functions ---*- C++ -*-===//

#ifndef TWEEZE_JIT_TENSOR_H
#define TWEEZE_JIT_TENSOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <variant>

namespace mlir::tweeze {

/// The element types that can cross into compiled code. `index` is I64, and a
/// Bool is a byte that is true unless it is 0.
enum class ElementType : uint8_t {
  Bool,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
  Complex64,
  Complex128,
  String,
};

/// Returns the type as MLIR spells it: "ui8", "complex<f32>".
llvm::StringRef getName(ElementType type);
/// Returns the size in bytes of a type other than String.
size_t getByteSize(ElementType type);

enum class MemorySpace : uint8_t { Host, Device };

/// Whose memory a tensor shows.
enum class Ownership : uint8_t {
  /// Allocated for it, and freed with the last tensor that shows it.
  Owned,
  /// Part of the compiled code, which the tensor keeps loaded.
  Constant,
  /// The caller's, or an argument's.
  Borrowed,
};

/// A view of numbers, and a share in whatever keeps them alive. Copying a
/// Tensor copies no elements.
class Tensor {
public:
  /// Everything about a view's memory but its address.
  struct Storage {
    /// Held for as long as the tensor or a result that borrows from it lives.
    /// If it is null, the caller keeps the memory alive that long.
    std::shared_ptr<const void> keepAlive;
    MemorySpace space = MemorySpace::Host;
    Ownership ownership = Ownership::Borrowed;
  };

  /// Views row-major `data`.
  static Tensor view(ElementType type, llvm::ArrayRef<int64_t> shape,
                     const void *data);
  static Tensor view(ElementType type, llvm::ArrayRef<int64_t> shape,
                     const void *data, Storage storage);
  /// Views elements that lie `strides` elements apart, starting from `data`.
  /// A stride may be negative or zero.
  static Tensor view(ElementType type, llvm::ArrayRef<int64_t> shape,
                     llvm::ArrayRef<int64_t> strides, const void *data,
                     Storage storage);
  /// Allocates an uninitialised row-major tensor on the host.
  static llvm::Expected<Tensor> allocate(ElementType type,
                                         llvm::ArrayRef<int64_t> shape);

  ElementType getElementType() const { return type; }
  llvm::ArrayRef<int64_t> getShape() const { return shape; }
  llvm::ArrayRef<int64_t> getStrides() const { return strides; }
  int64_t getNumElements() const;
  const Storage &getStorage() const { return storage; }

  /// Returns the address of the element whose coordinates are all 0.
  const void *getData() const { return data; }
  /// The same, of an Owned tensor.
  void *getMutableData() const;

  /// Returns the elements of a contiguous host tensor.
  template <typename T>
  llvm::ArrayRef<T> getElements() const {
    assert(isContiguous() && sizeof(T) == getByteSize(type));
    return {static_cast<const T *>(data),
            static_cast<size_t>(getNumElements())};
  }

  /// Returns whether the elements are row-major, without gaps.
  bool isContiguous() const;
  /// Returns an Owned, contiguous copy of a host tensor.
  llvm::Expected<Tensor> copy() const;

private:
  Tensor() = default;

  ElementType type = ElementType::Bool;
  const void *data = nullptr;
  llvm::SmallVector<int64_t, 4> shape;
  llvm::SmallVector<int64_t, 4> strides;
  Storage storage;
};

/// Strings as spans of one buffer: element `i` is `bytes[begins[i]:ends[i]]`.
/// Spans may overlap, repeat and come in any order. A compiled function checks
/// those it is given.
struct StringTensor {
  /// I64, of the string tensor's shape.
  Tensor begins;
  Tensor ends;
  /// I8 or U8, of rank 1.
  Tensor bytes;

  /// Copies row-major `strings` into a new host tensor.
  static llvm::Expected<StringTensor>
  create(llvm::ArrayRef<int64_t> shape,
         llvm::ArrayRef<llvm::StringRef> strings);

  llvm::ArrayRef<int64_t> getShape() const { return begins.getShape(); }
  int64_t getNumElements() const { return begins.getNumElements(); }

  /// Returns the string at a flat position of a contiguous host tensor.
  llvm::StringRef operator[](int64_t position) const;
};

/// An argument or a result. A scalar is a Tensor of rank 0.
using AnyTensor = std::variant<Tensor, StringTensor>;

} // namespace mlir::tweeze

#endif // TWEEZE_JIT_TENSOR_H
