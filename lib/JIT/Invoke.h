//===- Invoke.h - Running an entry point ------------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_JIT_INVOKE_H
#define TWEEZE_LIB_JIT_INVOKE_H

#include "JIT/LoadedModule.h"
#include "tweeze/JIT/Device.h"
#include "tweeze/Runtime/CallScope.h"

namespace mlir::tweeze::detail {

using Results = llvm::SmallVector<AnyTensor, 1>;

/// Where the tensors of a call are.
struct CallMemory {
  runtime::CallScope &scope;
  MemorySpace space;
  /// Returns the owner of a buffer that has been released from the scope.
  llvm::function_ref<std::shared_ptr<const void>(void *, size_t)> adopt;
};

/// Runs `entry` in the current CallScope, on values as Slots.h lays them out.
llvm::Error runOnSlots(const LoadedModule &module, const EntryPoint &entry,
                       const uint64_t *arguments, uint64_t *results);

/// Runs `entry` on arguments that match its signature. Tensors are in `memory`,
/// and scalars on the host.
llvm::Expected<Results>
invoke(const std::shared_ptr<const LoadedModule> &module,
       const EntryPoint &entry, llvm::ArrayRef<AnyTensor> arguments,
       const CallMemory &memory);

/// Runs `entry` on the module's GPU, and moves arguments and results there and
/// back as needed.
llvm::Expected<Results>
invokeOnGpu(const std::shared_ptr<const LoadedModule> &module,
            const EntryPoint &entry, llvm::ArrayRef<AnyTensor> arguments,
            const CallOptions &options);

/// Replaces each result of numbers whose buffer another result shows too, by
/// its `copy`. The compiler computes equal results once, but callers write to
/// them.
llvm::Error separateResults(
    Results &results,
    llvm::function_ref<llvm::Expected<Tensor>(const Tensor &)> copy);

/// Returns whether compiled code can read `tensor` where it is.
bool isReadableInPlace(const Tensor &tensor, bool isStrided);

} // namespace mlir::tweeze::detail

#endif // TWEEZE_LIB_JIT_INVOKE_H
