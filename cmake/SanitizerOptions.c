//===- SanitizerOptions.c - Defaults of each sanitized program ------------===//

// NOLINTBEGIN(readability-identifier-naming)

// LLVM's headers poison the slabs of its allocators when they are compiled with
// AddressSanitizer, but its libraries were not, and never lift that poison. And
// running out of memory is a failure that Tweeze reports.
const char *__asan_default_options(void) {
  return "allow_user_poisoning=0:allocator_may_return_null=1";
}

const char *__ubsan_default_options(void) { return "print_stacktrace=1"; }

// NOLINTEND(readability-identifier-naming)
