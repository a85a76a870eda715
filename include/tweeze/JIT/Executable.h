//===- Executable.h - Compile once, call many times -------------*- C++ -*-===//
//
//   auto executable = Executable::compile(source);
//   auto function = executable->getFunction("lookup");
//   auto results = function->call({table, ids});
//
// Each step returns an llvm::Expected; Errors.h lists what it may hold instead.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_JIT_EXECUTABLE_H
#define TWEEZE_JIT_EXECUTABLE_H

#include "tweeze/JIT/Device.h"
#include "tweeze/JIT/Errors.h"
#include "tweeze/JIT/Signature.h"
#include "tweeze/JIT/Tensor.h"

#include <memory>
#include <string>
#include <vector>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace mlir::tweeze {

namespace detail {
class BareFunction;
struct EntryPoint;
struct LoadedModule;
} // namespace detail

struct CompileOptions {
  Device device = Device::Cpu;
  /// The file name that diagnostics and failures show.
  std::string sourceName = "<source>";
};

/// A public function of an Executable, whose code it keeps loaded.
class Function {
public:
  llvm::StringRef getName() const;
  const Signature &getSignature() const;

  /// Runs the function. Any number of threads may do so at once. Arguments are
  /// never written; results are contiguous, and may borrow from them. An Owned
  /// result of numbers shares its memory with no other. Fails with an
  /// ArgumentError or a Failure.
  llvm::Expected<llvm::SmallVector<AnyTensor, 1>>
  call(llvm::ArrayRef<AnyTensor> arguments,
       const CallOptions &options = {}) const;

private:
  friend class Executable;
  friend class detail::BareFunction;
  Function(std::shared_ptr<const detail::LoadedModule> module,
           const detail::EntryPoint &entry)
      : module(std::move(module)), entry(&entry) {}

  std::shared_ptr<const detail::LoadedModule> module;
  const detail::EntryPoint *entry;
};

/// A module, compiled and loaded into this process. Copies share the code.
class Executable {
public:
  /// Compiles MLIR text or bytecode. Thread-safe. Fails with a CompileError,
  /// or with a Failure if the device cannot be used.
  static llvm::Expected<Executable> compile(llvm::StringRef source,
                                            const CompileOptions &options = {});
  /// Compiles a copy of `module`. The executable does not need the module or
  /// its context afterwards.
  static llvm::Expected<Executable> compile(ModuleOp module,
                                            const CompileOptions &options = {});

  /// Returns the public functions, in the module's order.
  std::vector<Function> getFunctions() const;
  /// Fails with an ArgumentError that lists the public functions.
  llvm::Expected<Function> getFunction(llvm::StringRef name) const;

private:
  explicit Executable(std::shared_ptr<const detail::LoadedModule> module)
      : module(std::move(module)) {}

  std::shared_ptr<const detail::LoadedModule> module;
};

} // namespace mlir::tweeze

#endif // TWEEZE_JIT_EXECUTABLE_H
