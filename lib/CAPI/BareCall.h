//===- BareCall.h - C API for calls that need no handles ----------*- C -*-===//
//
// Private to the Python package, and not installed. Making and checking the
// handles of an ordinary call takes longer than a small kernel runs.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CAPI_BARECALL_H
#define TWEEZE_LIB_CAPI_BARECALL_H

#include "tweeze-c/JIT.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Aligned numbers on the host, which the caller has found to fit the type of
/// their argument. The strides count elements.
typedef struct TweezeBareTensor {
  const void *data;
  const int64_t *shape;
  const int64_t *strides;
} TweezeBareTensor;

/// Runs a function for the CPU whose arguments and one result are tensors of
/// numbers, and returns the result's row-major buffer of `size` bytes. Returns
/// null if the call fails, for a reason that an ordinary call will give, or if
/// the result is no new buffer.
void *tweezeFunctionCallBare(const TweezeFunction *function,
                             const TweezeBareTensor *arguments, size_t *size);

void tweezeBareBufferDestroy(void *buffer, size_t size);

#ifdef __cplusplus
}
#endif

#endif // TWEEZE_LIB_CAPI_BARECALL_H
