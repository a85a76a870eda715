//===- Bytecode.h - The dialect's version in bytecode -----------*- C++ -*-===//

#ifndef TWEEZE_LIB_DIALECT_IR_BYTECODE_H
#define TWEEZE_LIB_DIALECT_IR_BYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace mlir::tweeze {

/// Stamps bytecode with the dialect's version, and refuses a newer one.
/// Attributes and types are stored as their text, which is stable too.
struct TweezeBytecodeInterface : BytecodeDialectInterface {
  explicit TweezeBytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const final;
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_DIALECT_IR_BYTECODE_H
