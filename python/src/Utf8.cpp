//===- Utf8.cpp - Validating UTF-8 ----------------------------------------===//
//
// Whether a byte may stand where it does depends on the three before it alone.
// So the loops have neither state nor branches, and are vectorised.
//
//===----------------------------------------------------------------------===//

#include "Utf8.h"

#include <algorithm>

using namespace tweeze::python;

#if defined(__x86_64__) && defined(__GLIBC__)
#define TWEEZE_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define TWEEZE_WIDEST_VECTORS
#endif

static constexpr int64_t kLookBack = 3;
/// Small enough to stay in the cache between the two loops.
static constexpr int64_t kBlockSize = 4096;

static inline uint8_t isMisplaced(uint8_t third, uint8_t second, uint8_t last,
                                  uint8_t byte) {
  bool mustContinue = (last >= 0xC0) | (second >= 0xE0) | (third >= 0xF0);
  bool isOverlong = ((byte & 0xFE) == 0xC0) | ((last == 0xE0) & (byte < 0xA0)) |
                    ((last == 0xF0) & (byte < 0x90));
  bool isSurrogate = (last == 0xED) & (byte > 0x9F);
  bool isTooLarge = (byte > 0xF4) | ((last == 0xF4) & (byte > 0x8F));
  return (mustContinue != isContinuation(byte)) | isOverlong | isSurrogate |
         isTooLarge;
}

/// Looks back from `begin`, which must be at least kLookBack.
TWEEZE_WIDEST_VECTORS static Encoding
classifyBlock(const uint8_t *bytes, int64_t begin, int64_t end) {
  uint8_t bits = 0;
  for (int64_t i = begin - kLookBack; i < end; ++i)
    bits |= bytes[i];
  if (bits < 0x80)
    return Encoding::Ascii;
  uint8_t isInvalid = 0;
  for (int64_t i = begin; i < end; ++i)
    isInvalid |=
        isMisplaced(bytes[i - 3], bytes[i - 2], bytes[i - 1], bytes[i]);
  return isInvalid ? Encoding::Invalid : Encoding::Utf8;
}

Encoding tweeze::python::classify(const uint8_t *bytes, int64_t size) {
  // Each end is checked in a copy, padded with NULs.
  int64_t edgeSize = std::min(size, kLookBack);
  uint8_t head[2 * kLookBack] = {};
  uint8_t tail[kLookBack + 1] = {};
  std::copy_n(bytes, edgeSize, head + kLookBack);
  std::copy_n(bytes + size - edgeSize, edgeSize, tail + kLookBack - edgeSize);
  Encoding encoding = std::max(classifyBlock(head, kLookBack, sizeof(head)),
                               classifyBlock(tail, kLookBack, sizeof(tail)));
  for (int64_t begin = kLookBack; begin < size; begin += kBlockSize)
    encoding =
        std::max(encoding, classifyBlock(bytes, begin,
                                         std::min(begin + kBlockSize, size)));
  return encoding;
}
