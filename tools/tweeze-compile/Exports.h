//===- Exports.h - The functions that C programs can call -------*- C++ -*-===//

#ifndef TWEEZE_TOOLS_TWEEZE_COMPILE_EXPORTS_H
#define TWEEZE_TOOLS_TWEEZE_COMPILE_EXPORTS_H

#include "Emitters.h"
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

/// Adds `exports` to the `code` of a lowered module, and hides all else.
void defineExports(llvm::Module &code, const StatusLayout &status,
                   ArrayRef<Export> exports, const EmitOptions &options);

} // namespace mlir::tweeze

#endif // TWEEZE_TOOLS_TWEEZE_COMPILE_EXPORTS_H
