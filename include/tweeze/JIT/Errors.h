//===- Errors.h - What can go wrong in the JIT ------------------*- C++ -*-===//

#ifndef TWEEZE_JIT_ERRORS_H
#define TWEEZE_JIT_ERRORS_H

#include "tweeze/Runtime/Status.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::tweeze {

/// The IR could not be parsed, verified or lowered. The message holds MLIR's
/// diagnostics.
class CompileError : public llvm::ErrorInfo<CompileError, llvm::StringError> {
public:
  static char ID;
  explicit CompileError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

/// A call's arguments do not match the function's signature.
class ArgumentError : public llvm::ErrorInfo<ArgumentError, llvm::StringError> {
public:
  static char ID;
  explicit ArgumentError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

/// Compiled code met bad data, or ran out of a resource.
class Failure : public llvm::ErrorInfo<Failure> {
public:
  static char ID;
  Failure(FailureKind kind, std::string description)
      : kind(kind), description(std::move(description)) {}

  /// Prints "file:line:column: op: description", less the parts that are empty.
  void log(llvm::raw_ostream &os) const override;
  std::error_code convertToErrorCode() const override;

  FailureKind kind;
  /// "indices[1] = [0, 7] is outside params shape [2, 3]"
  std::string description;
  /// The op that failed, without its dialect: "gather_nd". Empty, like
  /// `location`, if no one op is to blame.
  std::string op;
  /// "file:line:column"
  std::string location;
  /// The flat row-major position of the first offender, or -1.
  int64_t position = -1;
  status::Details details;
};

} // namespace mlir::tweeze

#endif // TWEEZE_JIT_ERRORS_H
