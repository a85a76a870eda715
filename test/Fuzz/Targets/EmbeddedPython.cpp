//===- EmbeddedPython.cpp - Python inside a sanitized program -------------===//

#include "EmbeddedPython.h"

#include <Python.h>
#include <sanitizer/lsan_interface.h>

/// Python does not free all that it holds.
int __lsan_is_turned_off() { return 1; }

static void check(PyStatus status) {
  if (PyStatus_Exception(status))
    Py_ExitStatusException(status);
}

void mlir::tweeze::test::startPython(int argc, char **argv) {
  // Python's own pools would hide the bounds of its objects.
  setenv("PYTHONMALLOC", "malloc", /*overwrite=*/1);
  setenv("PYTHONPATH", TWEEZE_PACKAGE, /*overwrite=*/1);
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  check(PyConfig_SetBytesArgv(&config, argc, argv));
  check(PyConfig_SetBytesString(&config, &config.program_name, TWEEZE_PYTHON));
  // Those are libFuzzer's.
  config.install_signal_handlers = argc != 0;
  check(Py_InitializeFromConfig(&config));
  PyConfig_Clear(&config);
}
