//===- Error.cpp - C API for what can go wrong ----------------------------===//

#include "tweeze-c/Error.h"

#include "Frontend/Messages.h"
#include "Handles.h"
#include "tweeze/JIT/Errors.h"

using namespace mlir::tweeze;

static_assert(TweezeErrorKindOutOfRange == int(FailureKind::OutOfRange) &&
              TweezeErrorKindInvalidShape == int(FailureKind::InvalidShape) &&
              TweezeErrorKindOverflow == int(FailureKind::Overflow) &&
              TweezeErrorKindOutOfMemory == int(FailureKind::OutOfMemory) &&
              TweezeErrorKindDevice == int(FailureKind::Device) &&
              TweezeErrorKindInvalidValue == int(FailureKind::InvalidValue));

struct TweezeError {
  TweezeErrorKind kind = TweezeErrorKindCompile;
  std::string message;
  std::string location;
  std::string op;
  std::string description;
  int64_t position = -1;
  status::Details details;
};

TweezeError *mlir::tweeze::wrapError(llvm::Error error) {
  auto *result = new TweezeError;
  llvm::handleAllErrors(
      std::move(error),
      [&](const Failure &failure) {
        *result = {static_cast<TweezeErrorKind>(failure.kind),
                   makePrintable(failure.message()),
                   makePrintable(failure.location),
                   failure.op,
                   makePrintable(failure.description),
                   failure.position,
                   failure.details};
      },
      [&](const CompileError &diagnostics) {
        result->message = result->description = diagnostics.message();
      },
      [&](const llvm::ErrorInfoBase &other) {
        result->kind = TweezeErrorKindArgument;
        result->message = result->description = makePrintable(other.message());
      });
  return result;
}

TweezeError *mlir::tweeze::wrapArgumentError(const llvm::Twine &message) {
  return wrapError(llvm::make_error<ArgumentError>(message));
}

void tweezeErrorDestroy(TweezeError *error) { delete error; }

TweezeErrorKind tweezeErrorGetKind(const TweezeError *error) {
  return error->kind;
}

const char *tweezeErrorGetMessage(const TweezeError *error) {
  return error->message.c_str();
}

const char *tweezeErrorGetLocation(const TweezeError *error) {
  return error->location.c_str();
}

const char *tweezeErrorGetOp(const TweezeError *error) {
  return error->op.c_str();
}

const char *tweezeErrorGetDescription(const TweezeError *error) {
  return error->description.c_str();
}

int64_t tweezeErrorGetPosition(const TweezeError *error) {
  return error->position;
}

static llvm::ArrayRef<int64_t> getList(const status::Details &details,
                                       TweezeErrorDetail detail) {
  switch (detail) {
  case TweezeErrorDetailCoordinates:
    return details.coordinates;
  case TweezeErrorDetailValues:
    return details.values;
  case TweezeErrorDetailBound:
    return details.bound;
  }
  return {};
}

const int64_t *tweezeErrorGetDetail(const TweezeError *error,
                                    TweezeErrorDetail detail, intptr_t *size) {
  llvm::ArrayRef<int64_t> list = getList(error->details, detail);
  *size = static_cast<intptr_t>(list.size());
  return list.data();
}
