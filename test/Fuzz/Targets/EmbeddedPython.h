//===- EmbeddedPython.h - Python inside a sanitized program -----*- C++ -*-===//

#ifndef TWEEZE_TEST_FUZZ_TARGETS_EMBEDDEDPYTHON_H
#define TWEEZE_TEST_FUZZ_TARGETS_EMBEDDEDPYTHON_H

namespace mlir::tweeze::test {

/// Starts the interpreter that the build was configured with, so that it finds
/// its own packages and this build's `tweeze`. Exits on failure.
void startPython(int argc = 0, char **argv = nullptr);

} // namespace mlir::tweeze::test

#endif // TWEEZE_TEST_FUZZ_TARGETS_EMBEDDEDPYTHON_H
