//===- Sample.h - The functions of programs.mlir ----------------*- C++ -*-===//

#ifndef TWEEZE_UNITTESTS_SAFETY_SAMPLE_H
#define TWEEZE_UNITTESTS_SAFETY_SAMPLE_H

#include "tweeze/JIT/Signature.h"

#include <ostream>

namespace mlir::tweeze::test {

/// The first dynamic extent of an argument is `count`, and the others `width`.
/// Strings have up to `width` bytes.
struct Sizes {
  int64_t count;
  int64_t width;
};

struct Sample {
  static std::vector<Sample> loadAll();

  /// Returns the same values for the same sizes, each array in a buffer of its
  /// own from the host allocator.
  std::vector<AnyTensor> makeArguments(const Signature &signature,
                                       Sizes sizes) const;

  std::string name;
  std::string source;
  std::vector<std::string> argumentNames;
};

inline void PrintTo(const Sample &sample, std::ostream *os) {
  *os << sample.name;
}

} // namespace mlir::tweeze::test

#endif // TWEEZE_UNITTESTS_SAFETY_SAMPLE_H
