//===- CallScope.cpp - State of one call into compiled code ---------------===//

#include "tweeze/Runtime/CallScope.h"

#include "Runtime/Cancellation.h"
#include "tweeze/Runtime/Runtime.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

using namespace mlir::tweeze;
using namespace mlir::tweeze::runtime;

static thread_local CallScope *currentScope = nullptr;

CallScope::CallScope(Allocator &allocator)
    : allocator(allocator), outer(std::exchange(currentScope, this)) {}

CallScope::~CallScope() {
  for (const Buffer &buffer : older)
    allocator.deallocate(buffer.pointer, buffer.size);
  if (youngest.pointer)
    allocator.deallocate(youngest.pointer, youngest.size);
  currentScope = outer;
}

CallScope &CallScope::current() {
  assert(currentScope && "compiled code must run inside a CallScope");
  return *currentScope;
}

void *CallScope::allocate(size_t size) {
  // Generated code saturates a size that overflows.
  if (size > static_cast<size_t>(std::numeric_limits<int64_t>::max())) {
    interrupt(FailureKind::OutOfMemory,
              "a tensor's size in bytes overflows 64 bits");
    return nullptr;
  }
  void *pointer = allocator.allocate(size);
  if (!pointer) {
    interrupt(FailureKind::OutOfMemory,
              "cannot allocate " + std::to_string(size) + " bytes");
    return nullptr;
  }
  if (youngest.pointer)
    older.push_back(youngest);
  youngest = {pointer, size};
  return pointer;
}

void CallScope::deallocate(void *pointer) {
  if (std::optional<size_t> size = release(pointer))
    allocator.deallocate(pointer, *size);
}

std::optional<size_t> CallScope::release(void *pointer) {
  if (pointer && pointer == youngest.pointer)
    return std::exchange(youngest, {}).size;
  // Young buffers die first.
  auto found =
      std::find_if(older.rbegin(), older.rend(),
                   [&](const Buffer &live) { return live.pointer == pointer; });
  if (found == older.rend())
    return std::nullopt;
  size_t size = found->size;
  older.erase(std::next(found).base());
  return size;
}

void CallScope::interrupt(FailureKind kind, std::string message) {
  if (!interruption)
    interruption = {kind, std::move(message)};
}

void *tweezeRtAllocate(uint64_t size) {
  return CallScope::current().allocate(size);
}

void tweezeRtDeallocate(void *pointer) {
  CallScope::current().deallocate(pointer);
}

bool tweezeRtIsInterrupted() {
  // A worker has no scope.
  return currentScope ? currentScope->getInterruption().has_value()
                      : Cancellation::isRequested();
}

void tweezeRtPoll() {
  if (Cancellation::poll() && currentScope)
    currentScope->interrupt(FailureKind::Cancelled, "the call was cancelled");
}
