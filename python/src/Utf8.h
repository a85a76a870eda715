//===- Utf8.h - Validating UTF-8 --------------------------------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_UTF8_H
#define TWEEZE_PYTHON_UTF8_H

#include <cstdint>

namespace tweeze::python {

enum class Encoding { Ascii, Utf8, Invalid };

/// Returns the narrowest encoding that `bytes` are valid in.
Encoding classify(const uint8_t *bytes, int64_t size);

inline bool isContinuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_UTF8_H
