//===- Cancellation.cpp - Stopping long work early ------------------------===//

#include "Runtime/Cancellation.h"

#include <ctime>
#include <utility>

using namespace mlir::tweeze::runtime;

static thread_local Cancellation *current = nullptr;

std::chrono::nanoseconds mlir::tweeze::runtime::getCoarseTime() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) +
         std::chrono::nanoseconds(now.tv_nsec);
}

Cancellation::Cancellation(Check check, void *context,
                           std::chrono::milliseconds interval)
    : check(check), context(context), interval(interval),
      outer(std::exchange(current, this)) {}

Cancellation::~Cancellation() { current = outer; }

bool Cancellation::isPossible() { return current; }

bool Cancellation::isRequested() { return current && current->answer; }

bool Cancellation::poll() {
  Cancellation *self = current;
  if (!self || self->answer)
    return self;
  std::chrono::nanoseconds now = getCoarseTime();
  if (self->lastAsked.count() == 0)
    self->lastAsked = now;
  if (now - self->lastAsked < self->interval)
    return false;
  // The check may run a signal handler that calls Tweeze itself.
  current = nullptr;
  self->answer = self->check(self->context);
  current = self;
  self->lastAsked = getCoarseTime();
  return self->answer;
}
