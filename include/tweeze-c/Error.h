//===- Error.h - C API for what can go wrong ----------------------*- C -*-===//
//
// A function that can fail returns a TweezeError, which the caller must
// destroy, or null on success. What an accessor returns lives as long as the
// error.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_C_ERROR_H
#define TWEEZE_C_ERROR_H

#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TweezeError TweezeError;

/// Later releases may add kinds. The positive ones are failures of compiled
/// code, numbered as in its status record.
typedef enum TweezeErrorKind {
  /// The IR could not be parsed, verified or lowered.
  TweezeErrorKindCompile = -2,
  /// An argument does not fit the function that was given it.
  TweezeErrorKindArgument = -1,
  TweezeErrorKindOutOfRange = 1,
  TweezeErrorKindInvalidShape = 2,
  TweezeErrorKindOverflow = 3,
  TweezeErrorKindOutOfMemory = 4,
  TweezeErrorKindDevice = 5,
  TweezeErrorKindInvalidValue = 6,
} TweezeErrorKind;

/// The lists of numbers that describe the first offender.
typedef enum TweezeErrorDetail {
  /// Where it is in its tensor.
  TweezeErrorDetailCoordinates = 0,
  /// What it holds.
  TweezeErrorDetailValues = 1,
  /// What it had to stay within.
  TweezeErrorDetailBound = 2,
} TweezeErrorDetail;

/// Accepts null.
MLIR_CAPI_EXPORTED void tweezeErrorDestroy(TweezeError *error);

MLIR_CAPI_EXPORTED TweezeErrorKind tweezeErrorGetKind(const TweezeError *error);

/// Returns "location: op: description", less the parts that are empty.
MLIR_CAPI_EXPORTED const char *tweezeErrorGetMessage(const TweezeError *error);
/// Returns "file:line:column", or "" if no one op is to blame.
MLIR_CAPI_EXPORTED const char *tweezeErrorGetLocation(const TweezeError *error);
/// Returns the name of the op that failed, without its dialect, or "".
MLIR_CAPI_EXPORTED const char *tweezeErrorGetOp(const TweezeError *error);
MLIR_CAPI_EXPORTED const char *
tweezeErrorGetDescription(const TweezeError *error);

/// Returns the flat row-major position of the first offender, or -1.
MLIR_CAPI_EXPORTED int64_t tweezeErrorGetPosition(const TweezeError *error);
/// Returns a list, which may be empty, and stores its length in `size`.
MLIR_CAPI_EXPORTED const int64_t *tweezeErrorGetDetail(const TweezeError *error,
                                                       TweezeErrorDetail detail,
                                                       intptr_t *size);

#ifdef __cplusplus
}
#endif

#endif // TWEEZE_C_ERROR_H
