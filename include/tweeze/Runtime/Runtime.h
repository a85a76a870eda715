//===- Runtime.h - Functions that compiled code calls -----------*- C++ -*-===//
//
// Only generated code calls these, and only inside a CallScope. They are
// private to Tweeze and may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_RUNTIME_RUNTIME_H
#define TWEEZE_RUNTIME_RUNTIME_H

#include <cstdint>

extern "C" {

/// Allocates `size` bytes, or interrupts the call.
void *tweezeRtAllocate(uint64_t size);
void tweezeRtDeallocate(void *pointer);

/// Returns whether compiled code must return at once.
bool tweezeRtIsInterrupted();

/// Interrupts the call if it has been cancelled. Workers may call this too.
void tweezeRtPoll();

/// Returns a random number that is the same throughout the process.
uint64_t tweezeRtGetHashSeed();

/// Does the items in [begin, end) of a loop.
using TweezeRtTask = void (*)(void *closure, int64_t begin, int64_t end);

/// Runs `task` over [0, count) in pieces, and waits for them. `itemCost`
/// estimates one item's work, in units of the time to copy a byte; small loops
/// stay on the calling thread. It may interrupt the call.
void tweezeRtParallelFor(TweezeRtTask task, void *closure, int64_t count,
                         int64_t itemCost);

} // extern "C"

#endif // TWEEZE_RUNTIME_RUNTIME_H
