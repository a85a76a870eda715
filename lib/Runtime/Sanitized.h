//===- Sanitized.h - Whether this is the sanitizer build --------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_SANITIZED_H
#define TWEEZE_LIB_RUNTIME_SANITIZED_H

namespace mlir::tweeze::runtime {

#ifdef TWEEZE_SANITIZE
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_LIB_RUNTIME_SANITIZED_H
