//===- Processors.h - What host code is compiled for ------------*- C++ -*-===//

#ifndef TWEEZE_LIB_COMPILER_PROCESSORS_H
#define TWEEZE_LIB_COMPILER_PROCESSORS_H

#include "Codegen/CPU/Cpu.h"
#include "Compiler/Emitters.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::tweeze {

struct Processor {
  std::unique_ptr<llvm::TargetMachine> machine;
  Cpu description;
  /// The features that the runtime must find before it runs the code.
  std::string features;
};

/// Returns the processor that every machine of this architecture can stand in
/// for.
llvm::Expected<Processor> getBaselineProcessor();

/// Returns the processors that each function is compiled for, the fastest last:
/// the one that `--cpu` names, or else one for each width of vector.
llvm::Expected<std::vector<Processor>>
getProcessors(const EmitOptions &options);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_COMPILER_PROCESSORS_H
