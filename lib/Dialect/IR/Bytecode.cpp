//===- Bytecode.cpp - The dialect's version in bytecode -------------------===//

#include "Dialect/IR/Bytecode.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Rises with each release that can write what the one before cannot read. That
/// release also freezes its files in test/Bytecode/Inputs, and overrides
/// `upgradeFromVersion` if old ops need it.
static constexpr uint64_t kCurrentVersion = 2;

namespace {
struct TweezeVersion : DialectVersion {
  explicit TweezeVersion(uint64_t number) : number(number) {}
  uint64_t number;
};
} // namespace

void TweezeBytecodeInterface::writeVersion(
    DialectBytecodeWriter &writer) const {
  writer.writeVarInt(kCurrentVersion);
}

std::unique_ptr<DialectVersion>
TweezeBytecodeInterface::readVersion(DialectBytecodeReader &reader) const {
  uint64_t number = 0;
  if (failed(reader.readVarInt(number)))
    return nullptr;
  if (number > kCurrentVersion) {
    reader.emitError("this bytecode has version ")
        << number << " of the tweeze dialect, but this release reads up to "
        << "version " << kCurrentVersion << "; use a newer Tweeze";
    return nullptr;
  }
  return std::make_unique<TweezeVersion>(number);
}
