//===- Helpers.h - Tensors and errors as text -------------------*- C++ -*-===//

#ifndef TWEEZE_UNITTESTS_IO_HELPERS_H
#define TWEEZE_UNITTESTS_IO_HELPERS_H

#include "tweeze/IO/Formats.h"
#include "llvm/Support/raw_ostream.h"

#include <gmock/gmock.h>

namespace mlir::tweeze::io::testing {

constexpr int64_t kAny = TensorSpec::kDynamic;

/// Returns the tensor as JSON, or "error: " and the message.
inline std::string show(llvm::Expected<AnyTensor> tensor) {
  if (!tensor)
    return "error: " + toString(tensor.takeError());
  std::string text;
  llvm::raw_string_ostream os(text);
  printJson(*tensor, os);
  text.pop_back();
  return text;
}

/// Returns what `print` makes of a tensor given as JSON, or "error: " and the
/// message.
inline std::string convert(llvm::StringRef json, const TensorSpec &spec,
                           llvm::Error (*print)(const AnyTensor &,
                                                llvm::raw_ostream &)) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (llvm::Error error = print(llvm::cantFail(parseJson(json, spec)), os))
    os << "error: " << toString(std::move(error));
  return text;
}

inline auto failsWith(const std::string &part) {
  return ::testing::AllOf(::testing::StartsWith("error: "),
                          ::testing::HasSubstr(part));
}

} // namespace mlir::tweeze::io::testing

#endif // TWEEZE_UNITTESTS_IO_HELPERS_H
