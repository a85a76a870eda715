//===- Call.h - Calls into code that was compiled ahead of time -*- C++ -*-===//
//
// Each function that tweeze-compile exports hands a constant description of
// itself, and its parameters, to one of the two functions at the end.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_RUNTIME_AOT_CALL_H
#define TWEEZE_LIB_RUNTIME_AOT_CALL_H

#include "Runtime/Aot/Convention.h"
#include "Runtime/Slots.h"
#include "tweeze/Runtime/CallScope.h"

#include <atomic>

namespace mlir::tweeze::runtime::aot {

/// The type of an argument or a result.
struct Type {
  /// Their size is 0 for strings.
  slots::Parts parts;
  int64_t isScalar;
  int64_t rank;
  /// A negative extent is dynamic.
  const int64_t *shape;
};

struct Site {
  const char *op;
  const char *location;
  const char *format;
};

/// A function's code for one kind of processor.
struct Variant {
  slots::EntryPoint entry;
  const char *cpu;
  /// What it needs, for findMissingFeatures.
  const char *features;
};

struct Function {
  const char *name;
  /// The fastest comes last.
  const Variant *variants;
  int64_t numVariants;
  /// Null until a call has chosen one.
  std::atomic<slots::EntryPoint> *entry;
  int64_t numArguments;
  int64_t numResults;
  /// Those of the arguments, then those of the results.
  const Type *types;
  int64_t statusSize;
  const Site *sites;
  int64_t isSimulated;
};

/// Copies between the host and the device that the code runs on. An error
/// interrupts the call.
class Transfers {
public:
  virtual ~Transfers() = default;
  virtual void upload(void *target, const void *source, size_t size) = 0;
  virtual void download(void *target, const void *source, size_t size) = 0;
  virtual void wait() = 0;
};

/// Runs `function` inside `scope`. Code for the CPU has no `transfers`.
int32_t call(const Function &function, void *const *parameters,
             TweezeAotOutcome *outcome, CallScope &scope, Transfers *transfers);

/// Fills in the `outcome` of a call that did not start, and returns `kind`.
int32_t refuse(TweezeAotOutcome *outcome, int32_t kind, std::string message);

} // namespace mlir::tweeze::runtime::aot

extern "C" {
int32_t tweezeRtCallOnCpu(const mlir::tweeze::runtime::aot::Function *function,
                          void *const *parameters, TweezeAotOutcome *outcome);
int32_t tweezeRtCallOnGpu(const mlir::tweeze::runtime::aot::Function *function,
                          void *const *parameters, TweezeAotOutcome *outcome);
}

#endif // TWEEZE_LIB_RUNTIME_AOT_CALL_H
