//===- BareCall.cpp - C API for calls that need no handles ----------------===//

#include "BareCall.h"

#include "Handles.h"
#include "JIT/LoadedModule.h"
#include "tweeze/Runtime/CallScope.h"

using namespace mlir::tweeze;
namespace slots = runtime::slots;

/// Each list of slots has room for the usual ranks without an allocation.
using Slots = llvm::SmallVector<uint64_t, 32>;

class detail::BareFunction {
public:
  static void *call(const Function &function, const TweezeBareTensor *argument,
                    size_t &size) {
    const Signature &signature = function.entry->signature;
    assert(function.module->device == Device::Cpu &&
           signature.results.size() == 1);
    size_t numSlots = 0;
    for (const TensorSpec &spec : signature.arguments)
      numSlots += slots::countForTensor(spec.shape.size());
    Slots arguments;
    arguments.resize_for_overwrite(numSlots);
    uint64_t *slot = arguments.data();
    for (const TensorSpec &spec : signature.arguments) {
      slot =
          slots::writeTensor(slot, argument, argument->data, spec.shape.size(),
                             argument->shape, argument->strides);
      ++argument;
    }
    size_t rank = signature.results.front().shape.size();
    Slots results;
    results.resize_for_overwrite(slots::countForTensor(rank));
    llvm::SmallVector<int64_t, 32> record;
    record.resize_for_overwrite(function.module->statusSize);

    runtime::CallScope scope(runtime::getHostAllocator());
    function.entry->code(arguments.data(), results.data(), record.data());
    if (scope.getInterruption() || record[status::kKindSlot] != 0)
      return nullptr;
    const uint64_t *next = results.data();
    slots::TensorResult result = slots::takeTensor(next, rank);
    std::optional<size_t> owned =
        result.data == result.base ? scope.release(result.base) : std::nullopt;
    size = owned.value_or(0);
    return owned ? result.base : nullptr;
  }
};

void *tweezeFunctionCallBare(const TweezeFunction *function,
                             const TweezeBareTensor *arguments, size_t *size) {
  return detail::BareFunction::call(function->value, arguments, *size);
}

void tweezeBareBufferDestroy(void *buffer, size_t size) {
  runtime::getHostAllocator().deallocate(buffer, size);
}
