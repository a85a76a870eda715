//===- Interruptible.h - Long work that Ctrl-C can stop ---------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_INTERRUPTIBLE_H
#define TWEEZE_PYTHON_INTERRUPTIBLE_H

#include "Bindings.h"

#include "Runtime/Cancellation.h"

#include <unistd.h>
#include <utility>

namespace tweeze::python {

/// Releases the GIL once the work turns out to be long, and has the polls of
/// Tweeze's runtime give Python's signal handlers their turn. If one raises,
/// the work is cancelled, and the exception stays set for `raisePending`.
class Interruptible {
public:
  Interruptible() : cancellation(check, this, kMaxBriefTime) {}
  ~Interruptible() {
    if (state)
      PyEval_RestoreThread(state);
  }
  Interruptible(const Interruptible &) = delete;
  Interruptible &operator=(const Interruptible &) = delete;

  /// For work that is known to be long, or to wait.
  void releaseGil() {
    state = PyEval_SaveThread();
    lastHeld = mlir::tweeze::runtime::getCoarseTime();
  }

  static bool poll() { return mlir::tweeze::runtime::Cancellation::poll(); }

private:
  static constexpr std::chrono::milliseconds kMaxBriefTime{1};
  /// Taking the GIL may mean waiting for another thread's turn to end.
  static constexpr std::chrono::milliseconds kSignalInterval{200};

  static bool check(void *context) {
    auto &self = *static_cast<Interruptible *>(context);
    if (!self.state)
      self.releaseGil();
    auto waited = mlir::tweeze::runtime::getCoarseTime() - self.lastHeld;
    // Only the main thread runs the handlers.
    if (waited < kSignalInterval || gettid() != getpid())
      return false;
    PyEval_RestoreThread(std::exchange(self.state, nullptr));
    bool hasRaised = PyErr_CheckSignals() != 0;
    self.releaseGil();
    return hasRaised;
  }

  /// Null while the GIL is held.
  PyThreadState *state = nullptr;
  std::chrono::nanoseconds lastHeld{};
  mlir::tweeze::runtime::Cancellation cancellation;
};

inline void raisePending() {
  if (PyErr_Occurred())
    throw nb::python_error();
}

/// For a loop that holds the GIL: now and then, runs the signal handlers and
/// raises what they raise.
inline void checkSignalsAt(int64_t position) {
  if ((position & 0xFFFF) == 0xFFFF && PyErr_CheckSignals() != 0)
    throw nb::python_error();
}

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_INTERRUPTIBLE_H
