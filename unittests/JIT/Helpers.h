//===- Helpers.h - What the JIT's tests share -------------------*- C++ -*-===//

#ifndef TWEEZE_UNITTESTS_JIT_HELPERS_H
#define TWEEZE_UNITTESTS_JIT_HELPERS_H

#include "tweeze/JIT/Executable.h"
#include "llvm/Support/MathExtras.h"

#include <gmock/gmock.h>

#include <type_traits>

namespace mlir::tweeze::test {

/// Ends the test program, with the error's message, unless there is a value.
template <typename T>
T unwrap(llvm::Expected<T> value) {
  return llvm::ExitOnError("unexpected error: ")(std::move(value));
}

/// Compiles a module whose first public function is the one to call.
inline Function compile(llvm::StringRef source) {
  return unwrap(Executable::compile(source)).getFunctions().front();
}

/// Returns the error that `value` holds, which must be an ErrorT.
template <typename ErrorT, typename T>
std::unique_ptr<ErrorT> takeError(llvm::Expected<T> value) {
  std::unique_ptr<ErrorT> taken;
  llvm::ExitOnError("wrong kind of error: ")(
      llvm::handleErrors(value.takeError(), [&](std::unique_ptr<ErrorT> error) {
        taken = std::move(error);
      }));
  if (!taken)
    llvm::report_fatal_error("expected an error");
  return taken;
}

template <typename T>
constexpr ElementType getElementType() {
  if constexpr (std::is_same_v<T, float>)
    return ElementType::F32;
  constexpr ElementType kIntegers[] = {ElementType::I8, ElementType::I16,
                                       ElementType::I32, ElementType::I64};
  return kIntegers[llvm::ConstantLog2<sizeof(T)>()];
}

template <typename T>
Tensor view(const std::vector<T> &elements, llvm::ArrayRef<int64_t> shape) {
  return Tensor::view(getElementType<T>(), shape, elements.data());
}

template <typename T>
Tensor view(const std::vector<T> &elements) {
  return view(elements, static_cast<int64_t>(elements.size()));
}

template <typename T>
std::vector<T> toVector(const AnyTensor &tensor) {
  return std::get<Tensor>(tensor).getElements<T>().vec();
}

inline std::vector<std::string> toStrings(const AnyTensor &tensor) {
  const auto &strings = std::get<StringTensor>(tensor);
  std::vector<std::string> copies(strings.getNumElements());
  for (size_t i = 0; i < copies.size(); ++i)
    copies[i] = strings[static_cast<int64_t>(i)];
  return copies;
}

constexpr llvm::StringLiteral kGatherPoints = R"(
  func.func @gather(%table: tensor<?xi32>, %ids: tensor<?x1xi64>) -> tensor<?xi32> {
    %0 = tweeze.gather_nd %table[%ids] : (tensor<?xi32>, tensor<?x1xi64>) -> tensor<?xi32>
    return %0 : tensor<?xi32>
  })";

} // namespace mlir::tweeze::test

#endif // TWEEZE_UNITTESTS_JIT_HELPERS_H
