//===- Device.h - C API for GPUs ----------------------------------*- C -*-===//
//
// A GPU works in the order of a stream. A tensor that Tweeze leaves on a GPU is
// ready for later work on the stream that made it, and is freed in that
// stream's order. To use it on another stream, order that one after this before
// the use, and the other way round before destroying the tensor.
//
// A `device` is "cuda" or "cuda-sim".
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_C_DEVICE_H
#define TWEEZE_C_DEVICE_H

#include "tweeze-c/Tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TweezeStream {
  /// Which GPU, as CUDA numbers them.
  int ordinal;
  /// A CUstream of that GPU's primary context. Null is the default stream.
  void *handle;
} TweezeStream;

/// Makes a row-major copy of numbers, from the host to the GPU or back, and
/// waits for it.
MLIR_CAPI_EXPORTED TweezeError *tweezeTensorTransfer(const TweezeTensor *tensor,
                                                     const char *device,
                                                     TweezeStream stream,
                                                     TweezeTensor **copy);

/// Makes future work on `later` wait for the work that is now on `earlier`.
MLIR_CAPI_EXPORTED TweezeError *tweezeStreamOrderAfter(const char *device,
                                                       TweezeStream later,
                                                       TweezeStream earlier);
/// Waits until `stream` has finished its work.
MLIR_CAPI_EXPORTED TweezeError *tweezeStreamSynchronize(const char *device,
                                                        TweezeStream stream);

#ifdef __cplusplus
}
#endif

#endif // TWEEZE_C_DEVICE_H
