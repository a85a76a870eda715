//===- AddressChecks.h - AddressSanitizer in generated code -----*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_ADDRESSCHECKS_H
#define TWEEZE_LIB_CODEGEN_LLVM_ADDRESSCHECKS_H

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::tweeze {

/// Makes optimised host code check every byte that it reads or writes. It then
/// needs AddressSanitizer's runtime, and its constructors must be run.
void addAddressChecks(llvm::Module &module);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_ADDRESSCHECKS_H
