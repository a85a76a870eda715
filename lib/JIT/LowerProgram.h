//===- LowerProgram.h - From a program to callable code ---------*- C++ -*-===//
//
// What the JIT and tweeze-compile both do before LLVM takes over.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_JIT_LOWERPROGRAM_H
#define TWEEZE_LIB_JIT_LOWERPROGRAM_H

#include "Codegen/CPU/Cpu.h"
#include "tweeze/JIT/Device.h"
#include "llvm/Support/LogicalResult.h"

#include <string>
#include <vector>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace mlir::tweeze {

/// In front of the name of each entry point. It keeps users' function names
/// apart from those of the C library.
constexpr llvm::StringLiteral kEntryPrefix = "tweeze.entry.";

struct Hardware {
  Device device = Device::Cpu;
  /// For a GPU; empty for the pipeline's default.
  std::string chip;
  /// For a CPU.
  Cpu cpu = {};
};

/// A place in the source that can fail.
struct FailureSite {
  std::string op;
  std::string location;
  std::string format;
};

/// What a caller needs in order to receive a status, and to read it.
struct StatusLayout {
  /// How many i64 it holds.
  size_t size = 0;
  std::vector<FailureSite> sites;
};

/// Lowers `module` in place to the LLVM dialect, by the pipeline of `hardware`.
llvm::FailureOr<StatusLayout> lowerProgram(ModuleOp module,
                                           const Hardware &hardware);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_JIT_LOWERPROGRAM_H
