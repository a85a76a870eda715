//===- StringsTest.cpp - Cutting and packing many, long strings -----------===//

#include "Helpers.h"

#include <random>
#include <sys/mman.h>
#include <unistd.h>

using namespace mlir::tweeze;
using namespace mlir::tweeze::test;

namespace {
/// Bytes between two pages that cannot be read, touching one of them.
class GuardedBytes {
public:
  GuardedBytes(const std::string &bytes, bool touchesEnd)
      : size(static_cast<int64_t>(bytes.size())) {
    size_t page = getpagesize();
    size_t room = llvm::alignTo(bytes.size(), page);
    mappedSize = room + 2 * page;
    mapped = static_cast<char *>(mmap(nullptr, mappedSize, PROT_NONE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(mapped + page, room, PROT_READ | PROT_WRITE);
    data = mapped + page + (touchesEnd ? room - bytes.size() : 0);
    llvm::copy(bytes, data);
  }
  ~GuardedBytes() { munmap(mapped, mappedSize); }

  Tensor getView() const { return Tensor::view(ElementType::I8, size, data); }

private:
  int64_t size;
  size_t mappedSize;
  char *mapped;
  char *data;
};
} // namespace

/// substr with `unit(utf8) out_of_bounds(clamp)`, as its rules state it.
static std::string cutPlainly(const std::string &string, int64_t pos,
                              int64_t len) {
  std::vector<std::string> units;
  for (char byte : string) {
    if (units.empty() || (byte & 0xC0) != 0x80)
      units.emplace_back();
    units.back() += byte;
  }
  auto count = static_cast<int64_t>(units.size());
  std::string piece;
  for (int64_t i = std::max<int64_t>(pos < 0 ? pos + count : pos, 0);
       i < count && len != 0; ++i, --len)
    piece += units[i];
  return piece;
}

TEST(StringsTest, Utf8CutsArePackedWithinTheirBuffers) {
  Function function = compile(R"(
    !s = tensor<?x!tweeze.string>
    func.func @f(%o: tensor<?xi32>, %b: tensor<?xi8>, %pos: tensor<?xi64>,
                 %len: tensor<?xi64>) -> (tensor<?xi32>, tensor<?xi8>) {
      %s = tweeze.from_offsets %o, %b : (tensor<?xi32>, tensor<?xi8>) -> !s
      %cut = tweeze.substr %s, %pos, %len unit(utf8) out_of_bounds(clamp)
          : (!s, tensor<?xi64>, tensor<?xi64>) -> !s
      %offsets, %bytes = tweeze.pack %cut : (!s) -> (tensor<?xi32>, tensor<?xi8>)
      return %offsets, %bytes : tensor<?xi32>, tensor<?xi8>
    })");

  const std::string pieces[] = {"a", "é", "語", "🙂", "\x80", "\xF0"};
  for (auto [count, maxUnits] :
       {std::pair(0, 1), std::pair(3, 2), std::pair(60'001, 40),
        std::pair(301, 3'000)}) {
    std::mt19937 random(count);
    auto draw = [&](int64_t limit) {
      return static_cast<int64_t>(random() % limit);
    };
    std::string bytes;
    std::string expectedBytes;
    std::vector<int32_t> offsets = {0};
    std::vector<int32_t> expectedOffsets = {0};
    std::vector<int64_t> pos;
    std::vector<int64_t> len;
    for (int i = 0; i < count; ++i) {
      std::string string;
      for (int64_t units = draw(maxUnits); units > 0; --units)
        string += pieces[draw(std::size(pieces))];
      pos.push_back(draw(maxUnits) - maxUnits / 2);
      len.push_back(draw(maxUnits) - maxUnits / 4);
      bytes += string;
      expectedBytes += cutPlainly(string, pos.back(), len.back());
      offsets.push_back(static_cast<int32_t>(bytes.size()));
      expectedOffsets.push_back(static_cast<int32_t>(expectedBytes.size()));
    }

    for (bool touchesEnd : {false, true}) {
      GuardedBytes guarded(bytes, touchesEnd);
      auto results = unwrap(function.call(
          {view(offsets), guarded.getView(), view(pos), view(len)}));
      EXPECT_TRUE(toVector<int32_t>(results[0]) == expectedOffsets) << count;
      EXPECT_TRUE(llvm::equal(toVector<char>(results[1]), expectedBytes))
          << count;
    }
  }
}
