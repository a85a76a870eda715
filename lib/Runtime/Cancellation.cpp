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
  return now - self->lastAsked >= self->interval && self->ask();
}

void Cancellation::announceLongWork() {
  if (current && !current->hasAsked)
    current->ask();
}

bool Cancellation::ask() {
  // The check may run a signal handler that calls Tweeze itself.
  current = nullptr;
  answer = check(context);
  current = this;
  hasAsked = true;
  lastAsked = getCoarseTime();
  return answer;
}
