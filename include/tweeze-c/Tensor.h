//===- Tensor.h - C API for arguments and results -----------------*- C -*-===//
//
// A TweezeTensor is an immutable handle, which threads may share. What an
// accessor returns lives as long as the handle.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_C_TENSOR_H
#define TWEEZE_C_TENSOR_H

#include "tweeze-c/Error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TweezeTensor TweezeTensor;

/// `index` is I64, and a Bool is a byte that holds 0 or 1.
typedef enum TweezeElementType {
  TweezeElementTypeBool = 0,
  TweezeElementTypeI8 = 1,
  TweezeElementTypeI16 = 2,
  TweezeElementTypeI32 = 3,
  TweezeElementTypeI64 = 4,
  TweezeElementTypeU8 = 5,
  TweezeElementTypeU16 = 6,
  TweezeElementTypeU32 = 7,
  TweezeElementTypeU64 = 8,
  TweezeElementTypeF16 = 9,
  TweezeElementTypeBF16 = 10,
  TweezeElementTypeF32 = 11,
  TweezeElementTypeF64 = 12,
  TweezeElementTypeComplex64 = 13,
  TweezeElementTypeComplex128 = 14,
  TweezeElementTypeString = 15,
} TweezeElementType;

typedef enum TweezeMemorySpace {
  TweezeMemorySpaceHost = 0,
  TweezeMemorySpaceDevice = 1,
} TweezeMemorySpace;

/// Whose memory a tensor shows.
typedef enum TweezeOwnership {
  /// Allocated for it, and freed with the last handle that shows it.
  TweezeOwnershipOwned = 0,
  /// Part of the compiled code, which the handle keeps loaded. Read-only.
  TweezeOwnershipConstant = 1,
  /// The caller's, who must keep it alive. A result that is borrowed shows an
  /// argument's memory.
  TweezeOwnershipBorrowed = 2,
} TweezeOwnership;

/// Element `i` of a string tensor is `bytes[begins[i]:ends[i]]`.
typedef enum TweezeStringPart {
  /// I64, of the string tensor's shape.
  TweezeStringPartBegins = 0,
  TweezeStringPartEnds = 1,
  /// I8 or U8, of rank 1.
  TweezeStringPartBytes = 2,
} TweezeStringPart;

/// Borrows the numbers at `data`, which must be aligned for `type`. `strides`
/// count elements and may be negative or zero; null stands for row-major.
MLIR_CAPI_EXPORTED TweezeError *
tweezeTensorCreateView(TweezeElementType type, intptr_t rank,
                       const int64_t *shape, const int64_t *strides,
                       const void *data, TweezeMemorySpace space,
                       TweezeTensor **tensor);

/// Makes a string tensor of its three parts, whose handles it does not need
/// afterwards. A compiled function checks the spans that it is given.
MLIR_CAPI_EXPORTED TweezeError *
tweezeTensorCreateStrings(const TweezeTensor *begins, const TweezeTensor *ends,
                          const TweezeTensor *bytes, TweezeTensor **tensor);

/// Accepts null.
MLIR_CAPI_EXPORTED void tweezeTensorDestroy(TweezeTensor *tensor);

MLIR_CAPI_EXPORTED TweezeElementType
tweezeTensorGetElementType(const TweezeTensor *tensor);
MLIR_CAPI_EXPORTED intptr_t tweezeTensorGetRank(const TweezeTensor *tensor);
MLIR_CAPI_EXPORTED const int64_t *
tweezeTensorGetShape(const TweezeTensor *tensor);

/// Of a string tensor, these three describe the bytes.
MLIR_CAPI_EXPORTED const void *tweezeTensorGetData(const TweezeTensor *tensor);
MLIR_CAPI_EXPORTED TweezeMemorySpace
tweezeTensorGetMemorySpace(const TweezeTensor *tensor);
MLIR_CAPI_EXPORTED TweezeOwnership
tweezeTensorGetOwnership(const TweezeTensor *tensor);

/// Returns a new handle to a part of a string tensor, or null for numbers.
MLIR_CAPI_EXPORTED TweezeTensor *
tweezeTensorCreateStringPart(const TweezeTensor *tensor, TweezeStringPart part);

#ifdef __cplusplus
}
#endif

#endif // TWEEZE_C_TENSOR_H
