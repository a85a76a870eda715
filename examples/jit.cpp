//===- jit.cpp - Compile a function once, and call it twice ---------------===//

#include "tweeze/JIT/Executable.h"
#include "llvm/Support/InterleavedRange.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir::tweeze;

static constexpr llvm::StringLiteral kSource = R"mlir(
func.func @rows(%table: tensor<?x2xi32>, %ids: tensor<?x1xi64>)
    -> tensor<?x2xi32> {
  %rows = tweeze.gather_nd %table[%ids]
      : (tensor<?x2xi32>, tensor<?x1xi64>) -> tensor<?x2xi32>
  return %rows : tensor<?x2xi32>
})mlir";

int main() {
  llvm::ExitOnError exitOnError;
  Executable executable = exitOnError(Executable::compile(kSource));
  Function rows = exitOnError(executable.getFunction("rows"));

  // Arguments are views: nothing is copied, and nothing is written.
  const int32_t values[] = {10, 11, 20, 21, 30, 31};
  Tensor table = Tensor::view(ElementType::I32, {3, 2}, values);
  auto lookUp = [&](llvm::ArrayRef<int64_t> ids) {
    auto count = static_cast<int64_t>(ids.size());
    return rows.call(
        {table, Tensor::view(ElementType::I64, {count, 1}, ids.data())});
  };

  Tensor result = std::get<Tensor>(exitOnError(lookUp({2, 0})).front());
  llvm::outs() << llvm::interleaved_array(result.getElements<int32_t>())
               << '\n';

  // A bad index comes back as a value.
  exitOnError(llvm::handleErrors(
      lookUp({1, 7}).takeError(), [](const Failure &failure) {
        llvm::outs() << "index tuple " << failure.position
                     << " is bad: " << failure.description << '\n';
      }));
}
