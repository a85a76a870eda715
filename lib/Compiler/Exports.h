//===- Exports.h - The functions that C programs can call -------*- C++ -*-===//

#ifndef TWEEZE_LIB_COMPILER_EXPORTS_H
#define TWEEZE_LIB_COMPILER_EXPORTS_H

#include "Compiler/Emitters.h"
#include "Compiler/Processors.h"
#include "JIT/LowerProgram.h"
#include "tweeze/JIT/Signature.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::tweeze {

/// A public function.
struct Export {
  std::string name;
  /// Its name in C.
  std::string symbol;
  Signature signature;
};

/// Reads the public functions of a `module` that has not been lowered.
llvm::Expected<std::vector<Export>> readExports(ModuleOp module,
                                                StringRef prefix);

/// Hides all in the `code` of a lowered module but its entry points, and names
/// those for the `variant`th processor, so that the variants can be linked.
void prepareVariant(llvm::Module &code, ArrayRef<Export> exports,
                    size_t variant);

/// Adds `exports` to the linked `code` of all `processors`, and hides all else.
void defineExports(llvm::Module &code, const StatusLayout &status,
                   ArrayRef<Export> exports, ArrayRef<Processor> processors,
                   const EmitOptions &options);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_COMPILER_EXPORTS_H
