//===- FloatMode.h - IEEE 754's default behaviour ---------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_RUNTIME_FLOATMODE_H
#define TWEEZE_RUNTIME_FLOATMODE_H

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace mlir::tweeze::runtime {

/// While it lives, this thread rounds to the nearest, keeps subnormal numbers
/// and traps on nothing. Other libraries change the mode, and a new thread
/// inherits that of whichever thread starts it.
class DefaultFloatMode {
public:
  DefaultFloatMode() : outer(read()) {
    if (differs())
      write(kDefault);
  }
  ~DefaultFloatMode() {
    if (differs())
      write(outer);
  }
  DefaultFloatMode(const DefaultFloatMode &) = delete;
  DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;

private:
  // fegetenv would take as long as a small call.
#ifdef __x86_64__
  static constexpr uint64_t kDefault = 0x1F80;
  static constexpr uint64_t kStatusBits = 0x3F;
  static uint64_t read() { return _mm_getcsr(); }
  static void write(uint64_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
  static constexpr uint64_t kDefault = 0;
  static constexpr uint64_t kStatusBits = 0;
  static uint64_t read() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(uint64_t mode) { asm volatile("msr fpcr, %0" ::"r"(mode)); }
#else
#error "Tweeze runs on x86-64 and AArch64"
#endif

  bool differs() const { return (outer & ~kStatusBits) != kDefault; }

  uint64_t outer;
};

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_RUNTIME_FLOATMODE_H
