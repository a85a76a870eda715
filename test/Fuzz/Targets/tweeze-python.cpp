//===- tweeze-python.cpp - Python that can load the sanitized package -----===//

#include "EmbeddedPython.h"

#include <Python.h>

int main(int argc, char **argv) {
  mlir::tweeze::test::startPython(argc, argv);
  return Py_RunMain();
}
