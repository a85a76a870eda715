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

enum {
  /// Is enough for a few tensors of the usual ranks.
  TweezeBareMaxSlots = 64,
  /// What compiled code expects of the address of a result.
  TweezeBareAlignment = 64
};

/// The dimensions of an argument, which the caller has found to fit its type.
/// The strides count elements.
typedef struct TweezeBareLayout {
  const int64_t *shape;
  const int64_t *strides;
} TweezeBareLayout;

/// A function and its arguments. It owns nothing, and may be copied. Its fields
/// are for the functions below.
typedef struct TweezeBareCall {
  const TweezeFunction *function;
  uint8_t addressSlots[TweezeBareMaxSlots];
  uint8_t shapeSlots[TweezeBareMaxSlots];
  uint64_t slots[TweezeBareMaxSlots];
} TweezeBareCall;

/// Prepares calls of a function for the CPU whose arguments and one result are
/// tensors of numbers. Returns false if it has too many dimensions.
bool tweezeBareCallPrepare(TweezeBareCall *call, const TweezeFunction *function,
                           const TweezeBareLayout *arguments);

/// Says where the aligned elements of an argument are.
static inline void tweezeBareCallSetAddress(TweezeBareCall *call,
                                            size_t argument, const void *data) {
  call->slots[call->addressSlots[argument]] = (uintptr_t)data;
}

/// Changes the first extent of an argument, which its type must leave open.
static inline void tweezeBareCallSetLength(TweezeBareCall *call,
                                           size_t argument, int64_t length) {
  call->slots[call->shapeSlots[argument]] = length;
}

/// Has the function write its result, row-major, to the `size` bytes at
/// `result`. Returns false if it fails, for a reason that an ordinary call will
/// give, or puts its result anywhere else.
bool tweezeBareCallRun(const TweezeBareCall *call, void *result, size_t size);

/// Returns memory for a result, or null, as an ordinary call would get it.
void *tweezeBareBufferCreate(size_t size);
void tweezeBareBufferDestroy(void *buffer, size_t size);
/// Returns whether guard pages or a sanitizer watch the ends of that memory.
bool tweezeBareBuffersAreWatched(void);

/// Copies a result within the GPU that it is on, and waits for that.
TweezeError *tweezeBareDuplicate(const TweezeTensor *tensor, const char *device,
                                 TweezeStream stream, TweezeTensor **copy);

#ifdef __cplusplus
}
#endif

#endif // TWEEZE_LIB_CAPI_BARECALL_H
