//===- Interruptible.h - Long work that Ctrl-C can stop ---------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_INTERRUPTIBLE_H
#define TWEEZE_PYTHON_INTERRUPTIBLE_H

#include "Bindings.h"

#include "Runtime/Cancellation.h"

#include <unistd.h>

namespace tweeze::python {

/// Releases the GIL, and has each poll of Tweeze's runtime give Python's signal
/// handlers their turn. If one raises, the work is cancelled, and the exception
/// stays set for `raisePending`.
class Interruptible {
public:
  Interruptible()
      : state(PyEval_SaveThread()), cancellation(runHandlers, this, kInterval) {
  }
  ~Interruptible() { PyEval_RestoreThread(state); }
  Interruptible(const Interruptible &) = delete;
  Interruptible &operator=(const Interruptible &) = delete;

  static bool poll() { return mlir::tweeze::runtime::Cancellation::poll(); }

private:
  /// Taking the GIL may mean waiting for another thread's turn to end.
  static constexpr std::chrono::milliseconds kInterval{200};

  static bool runHandlers(void *context) {
    // Only the main thread runs them.
    if (gettid() != getpid())
      return false;
    PyThreadState *&state = static_cast<Interruptible *>(context)->state;
    PyEval_RestoreThread(state);
    bool hasRaised = PyErr_CheckSignals() != 0;
    state = PyEval_SaveThread();
    return hasRaised;
  }

  PyThreadState *state;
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
