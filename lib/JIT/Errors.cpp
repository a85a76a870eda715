//===- Errors.cpp - What can go wrong in the JIT --------------------------===//

#include "tweeze/JIT/Errors.h"

using namespace mlir::tweeze;

char CompileError::ID;
char ArgumentError::ID;
char Failure::ID;

void Failure::log(llvm::raw_ostream &os) const {
  if (!location.empty())
    os << location << ": ";
  if (!op.empty())
    os << op << ": ";
  os << description;
}

std::error_code Failure::convertToErrorCode() const {
  return llvm::inconvertibleErrorCode();
}
