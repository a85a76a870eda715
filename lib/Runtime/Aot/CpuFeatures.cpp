//===- CpuFeatures.cpp - What code may need of a processor ----------------===//
//
// __builtin_cpu_supports would read libgcc's table, which knows only the
// features and the vendors of its own release.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Aot/CpuFeatures.h"

#include <cstdint>

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

using namespace mlir::tweeze::runtime;

#ifdef __x86_64__

namespace {
enum Register : uint8_t { Eax, Ebx, Ecx, Edx };

/// A bit of what `cpuid` answers.
struct Feature {
  std::string_view name;
  unsigned leaf;
  unsigned subleaf;
  Register word;
  unsigned bit;
  /// The registers that the system must save, as bits of XCR0.
  unsigned state = 0;

  bool isPresent() const;
};
} // namespace

static constexpr unsigned kAvxState = 0x6;
static constexpr unsigned kAvx512State = 0xE6;
static constexpr unsigned kApxState = 1 << 19;
static constexpr Feature kHasXcr0 = {"osxsave", 1, 0, Ecx, 27};

static constexpr Feature kFeatures[] = {
    {"sse3", 1, 0, Ecx, 0},
    {"ssse3", 1, 0, Ecx, 9},
    {"fma", 1, 0, Ecx, 12, kAvxState},
    {"cx16", 1, 0, Ecx, 13},
    {"sse4.1", 1, 0, Ecx, 19},
    {"sse4.2", 1, 0, Ecx, 20},
    {"movbe", 1, 0, Ecx, 22},
    {"popcnt", 1, 0, Ecx, 23},
    {"avx", 1, 0, Ecx, 28, kAvxState},
    {"f16c", 1, 0, Ecx, 29, kAvxState},
    {"bmi", 7, 0, Ebx, 3},
    {"avx2", 7, 0, Ebx, 5, kAvxState},
    {"bmi2", 7, 0, Ebx, 8},
    {"avx512f", 7, 0, Ebx, 16, kAvx512State},
    {"avx512dq", 7, 0, Ebx, 17, kAvx512State},
    {"avx512ifma", 7, 0, Ebx, 21, kAvx512State},
    {"avx512cd", 7, 0, Ebx, 28, kAvx512State},
    {"avx512bw", 7, 0, Ebx, 30, kAvx512State},
    {"avx512vl", 7, 0, Ebx, 31, kAvx512State},
    {"avx512vbmi", 7, 0, Ecx, 1, kAvx512State},
    {"avx512vbmi2", 7, 0, Ecx, 6, kAvx512State},
    {"gfni", 7, 0, Ecx, 8},
    {"avx512vnni", 7, 0, Ecx, 11, kAvx512State},
    {"avx512bitalg", 7, 0, Ecx, 12, kAvx512State},
    {"avx512vpopcntdq", 7, 0, Ecx, 14, kAvx512State},
    {"avx512fp16", 7, 0, Edx, 23, kAvx512State},
    {"avxvnni", 7, 1, Eax, 4, kAvxState},
    {"avx512bf16", 7, 1, Eax, 5, kAvx512State},
    {"avxifma", 7, 1, Eax, 23, kAvxState},
    {"avxvnniint8", 7, 1, Edx, 4, kAvxState},
    {"avxneconvert", 7, 1, Edx, 5, kAvxState},
    {"avxvnniint16", 7, 1, Edx, 10, kAvxState},
    {"avx10.1", 7, 1, Edx, 19, kAvx512State},
    {"egpr", 7, 1, Edx, 21, kApxState},
    {"sahf", 0x80000001, 0, Ecx, 0},
    {"lzcnt", 0x80000001, 0, Ecx, 5},
    {"sse4a", 0x80000001, 0, Ecx, 6},
    {"xop", 0x80000001, 0, Ecx, 11, kAvxState},
    {"fma4", 0x80000001, 0, Ecx, 16, kAvxState},
    {"tbm", 0x80000001, 0, Ecx, 21}};

bool Feature::isPresent() const {
  unsigned words[4] = {};
  __get_cpuid_count(leaf, subleaf, &words[Eax], &words[Ebx], &words[Ecx],
                    &words[Edx]);
  unsigned saved = 0;
  if (state != 0 && kHasXcr0.isPresent())
    asm("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return (words[word] >> bit & 1) != 0 && (saved & state) == state;
}

#else

namespace {
/// A bit of what Linux tells each process.
struct Feature {
  std::string_view name;
  unsigned long entry;
  unsigned long mask;

  bool isPresent() const { return (getauxval(entry) & mask) != 0; }
};
} // namespace

static constexpr Feature kFeatures[] = {
    {"bf16", AT_HWCAP2, HWCAP2_BF16},     {"complxnum", AT_HWCAP, HWCAP_FCMA},
    {"dotprod", AT_HWCAP, HWCAP_ASIMDDP}, {"fp16fml", AT_HWCAP, HWCAP_ASIMDFHM},
    {"fullfp16", AT_HWCAP, HWCAP_FPHP},   {"i8mm", AT_HWCAP2, HWCAP2_I8MM},
    {"lse", AT_HWCAP, HWCAP_ATOMICS},     {"rcpc", AT_HWCAP, HWCAP_LRCPC},
    {"sha3", AT_HWCAP, HWCAP_SHA3},       {"sve", AT_HWCAP, HWCAP_SVE},
    {"sve2", AT_HWCAP2, HWCAP2_SVE2}};

#endif

std::vector<std::string_view> aot::getCheckedFeatures() {
  std::vector<std::string_view> names;
  for (const Feature &feature : kFeatures)
    names.push_back(feature.name);
  return names;
}

std::string aot::findMissingFeatures(std::string_view features) {
  std::string needed = "," + std::string(features) + ",";
  std::string missing;
  for (const Feature &feature : kFeatures)
    if (needed.find("," + std::string(feature.name) + ",") !=
            std::string::npos &&
        !feature.isPresent())
      missing.append(missing.empty() ? "" : ",").append(feature.name);
  return missing;
}
