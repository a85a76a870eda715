//===- Exit.cpp - Threads that are in the module when Python ends ---------===//
//
// The linker's --wrap sends this module's calls of two functions of the C++
// runtime here. It does not affect any other library.
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

#include <unistd.h>
#include <unwind.h>

bool tweeze::python::isShuttingDown() {
#if PY_VERSION_HEX >= 0x030D0000
  return Py_IsFinalizing();
#else
  return _Py_IsFinalizing();
#endif
}

// NOLINTBEGIN(readability-identifier-naming): the names are the linker's.
extern "C" {

_Unwind_Reason_Code __real___gxx_personality_v0(int, _Unwind_Action,
                                                _Unwind_Exception_Class,
                                                _Unwind_Exception *,
                                                _Unwind_Context *);

/// Before 3.14, Python ends a daemon thread that asks for the GIL too late by
/// unwinding its stack. That would abort at a `noexcept`, and release foreign
/// buffers without the GIL. Any call of Python's may lead there, but the
/// unwinder asks this function before it runs anything in one of our frames. So
/// the thread sleeps here, as later Pythons make it do.
_Unwind_Reason_Code __wrap___gxx_personality_v0(
    int version, _Unwind_Action actions, _Unwind_Exception_Class exceptionClass,
    _Unwind_Exception *exception, _Unwind_Context *context) {
  while ((actions & _UA_FORCE_UNWIND) != 0 && tweeze::python::isShuttingDown())
    pause();
  return __real___gxx_personality_v0(version, actions, exceptionClass,
                                     exception, context);
}

/// Registers no destructor of a static. A thread may still be compiling while
/// the process exits, and would find LLVM's gone.
int __wrap___cxa_atexit(void (*)(void *), void *, void *) { return 0; }

} // extern "C"
// NOLINTEND(readability-identifier-naming)
