//===- Convention.h - What every generated C header starts with -*- C++ -*-===//
//
// Programs are compiled against copies of this, so it never changes.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_AOT_CONVENTION_H
#define TWEEZE_AOT_CONVENTION_H

#include <stdbool.h>
#include <stdint.h>

/// What a function returns. Later releases may add kinds.
enum {
  TWEEZE_AOT_BAD_ARGUMENT = -1,
  TWEEZE_AOT_OK = 0,
  TWEEZE_AOT_OUT_OF_RANGE = 1,
  TWEEZE_AOT_INVALID_SHAPE = 2,
  TWEEZE_AOT_OVERFLOW = 3,
  TWEEZE_AOT_OUT_OF_MEMORY = 4,
  TWEEZE_AOT_DEVICE = 5,
  TWEEZE_AOT_INVALID_VALUE = 6
};

/// Whose memory a result's `data` or `bytes` is. It is not read in an argument.
enum {
  /// The outcome's.
  TWEEZE_AOT_OWNED = 0,
  /// The compiled code's.
  TWEEZE_AOT_CONSTANT = 1,
  /// An argument's.
  TWEEZE_AOT_BORROWED = 2
};

typedef struct TweezeAotList {
  const int64_t *data;
  int64_t size;
} TweezeAotList;

/// Every call fills one in, and the caller then releases it once. Until then
/// the results, or the fields of a failure, are valid.
typedef struct TweezeAotOutcome {
  /// What the function returned.
  int64_t kind;
  /// These are never null, and are empty on success.
  const char *message;
  const char *op;
  const char *location;
  /// The flat row-major position of the first offender, or -1.
  int64_t position;
  TweezeAotList coordinates;
  TweezeAotList values;
  TweezeAotList bound;

  void (*release)(struct TweezeAotOutcome *self);
  void *privateData;
} TweezeAotOutcome;

#endif // TWEEZE_AOT_CONVENTION_H
