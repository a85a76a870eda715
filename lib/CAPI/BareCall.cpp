//===- BareCall.cpp - C API for calls that need no handles ----------------===//

#include "BareCall.h"

#include "Handles.h"
#include "JIT/GpuStream.h"
#include "JIT/LoadedModule.h"
#include "Runtime/HostAllocator.h"
#include "tweeze/Runtime/CallScope.h"

using namespace mlir::tweeze;
namespace slots = runtime::slots;

static_assert(TweezeBareAlignment == runtime::kAllocationAlignment);

namespace {
/// Answers a request for the result's size with the caller's memory.
class LendingAllocator final : public runtime::Allocator {
public:
  LendingAllocator(void *loan, size_t loanSize)
      : loan(loan), loanSize(loanSize) {}

  void *allocate(size_t size) override {
    if (size == loanSize && !std::exchange(isLent, true))
      return loan;
    return runtime::getHostAllocator().allocate(size);
  }

  void deallocate(void *pointer, size_t size) override {
    if (pointer == loan)
      isLent = false;
    else
      runtime::getHostAllocator().deallocate(pointer, size);
  }

private:
  void *loan;
  size_t loanSize;
  bool isLent = false;
};
} // namespace

class detail::BareFunction {
public:
  static bool prepare(TweezeBareCall &call, const TweezeBareLayout *layouts) {
    const Function &function = call.function->value;
    const Signature &signature = function.entry->signature;
    assert(function.module->device == Device::Cpu &&
           signature.results.size() == 1);
    size_t numSlots = 0;
    for (auto [i, spec] : llvm::enumerate(signature.arguments)) {
      size_t rank = spec.shape.size();
      if (numSlots + slots::countForTensor(rank) > TweezeBareMaxSlots)
        return false;
      call.addressSlots[i] = numSlots + slots::kDataSlot;
      call.shapeSlots[i] = numSlots + slots::kShapeSlot;
      slots::writeTensor(&call.slots[numSlots], /*base=*/nullptr,
                         /*data=*/nullptr, rank, layouts[i].shape,
                         layouts[i].strides);
      numSlots += slots::countForTensor(rank);
    }
    size_t resultRank = signature.results.front().shape.size();
    return slots::countForTensor(resultRank) <= TweezeBareMaxSlots &&
           function.module->statusSize <= TweezeBareMaxSlots;
  }

  static slots::EntryPoint getCode(const TweezeBareCall &call) {
    return call.function->value.entry->code;
  }
};

bool tweezeBareCallPrepare(TweezeBareCall *call, const TweezeFunction *function,
                           const TweezeBareLayout *arguments) {
  call->function = function;
  return detail::BareFunction::prepare(*call, arguments);
}

bool tweezeBareCallRun(const TweezeBareCall *call, void *result, size_t size) {
  uint64_t results[TweezeBareMaxSlots];
  int64_t record[TweezeBareMaxSlots];
  LendingAllocator allocator(result, size);
  runtime::CallScope scope(allocator);
  slots::EntryPoint code = detail::BareFunction::getCode(*call);
  code(call->slots, results, record);
  return !scope.getInterruption() && record[status::kKindSlot] == 0 &&
         results[slots::kDataSlot] == reinterpret_cast<uintptr_t>(result);
}

void *tweezeBareBufferCreate(size_t size) {
  return runtime::getHostAllocator().allocate(size);
}

void tweezeBareBufferDestroy(void *buffer, size_t size) {
  runtime::getHostAllocator().deallocate(buffer, size);
}

bool tweezeBareBuffersAreWatched() {
  return &runtime::getHostAllocator() != &runtime::getPooledAllocator();
}

TweezeError *tweezeBareDuplicate(const TweezeTensor *tensor, const char *device,
                                 TweezeStream stream, TweezeTensor **copy) {
  llvm::Expected<detail::GpuStream> gpu = detail::GpuStream::open(
      llvm::cantFail(parseDevice(device)), {stream.ordinal, stream.handle});
  if (!gpu)
    return wrapError(gpu.takeError());
  llvm::Expected<Tensor> duplicate =
      gpu->duplicate(std::get<Tensor>(tensor->value));
  if (llvm::Error error =
          duplicate ? gpu->synchronize() : duplicate.takeError())
    return wrapError(std::move(error));
  *copy = new TweezeTensor{std::move(*duplicate)};
  return nullptr;
}
