//===- HashSeed.cpp - What makes the hash of a lookup private -------------===//

#include "tweeze/Runtime/Runtime.h"

#include <atomic>
#include <random>

/// A function-local static has a guard, which a forked child may find locked.
static std::atomic<uint64_t> seed = 0;

uint64_t tweezeRtGetHashSeed() {
  if (uint64_t known = seed; known == 0) {
    std::random_device source;
    seed.compare_exchange_strong(
        known, std::uniform_int_distribution<uint64_t>(1)(source));
  }
  return seed;
}
