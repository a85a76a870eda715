//===- Cancellation.h - Stopping long work early ----------------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_CANCELLATION_H
#define TWEEZE_LIB_RUNTIME_CANCELLATION_H

#include <chrono>

namespace mlir::tweeze::runtime {

/// Returns the time to within a few milliseconds, which is quick to find.
std::chrono::nanoseconds getCoarseTime();

/// While it lives, a call or a compilation on this thread asks `check`, every
/// `interval` or so, whether to stop.
class Cancellation {
public:
  using Check = bool (*)(void *context);

  Cancellation(Check check, void *context,
               std::chrono::milliseconds interval = {});
  ~Cancellation();
  Cancellation(const Cancellation &) = delete;
  Cancellation &operator=(const Cancellation &) = delete;

  /// Returns whether this thread's work can be cancelled.
  static bool isPossible();
  /// Returns whether it has been, and asks again if that is due.
  static bool poll();
  /// Asks at once, unless it has before, since long work is about to start.
  static void announceLongWork();
  /// Returns the last answer.
  static bool isRequested();

private:
  bool ask();

  Check check;
  void *context;
  std::chrono::milliseconds interval;
  /// Zero until the first poll, so that a short call reads no clock.
  std::chrono::nanoseconds lastAsked{};
  bool hasAsked = false;
  bool answer = false;
  Cancellation *outer;
};

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_LIB_RUNTIME_CANCELLATION_H
