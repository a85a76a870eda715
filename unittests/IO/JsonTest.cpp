//===- JsonTest.cpp - Tensors as JSON -------------------------------------===//

#include "Helpers.h"

#include <cstring>

using namespace mlir::tweeze;
using namespace mlir::tweeze::io;
using namespace mlir::tweeze::io::testing;
using Type = ElementType;

static std::string echo(llvm::StringRef json, Type type,
                        llvm::SmallVector<int64_t, 4> shape = {}) {
  return show(parseJson(json, {type, std::move(shape)}));
}

template <typename Bits>
static Bits getBits(llvm::StringRef json, Type type) {
  AnyTensor tensor = llvm::cantFail(parseJson(json, {type, {}}));
  return std::get<Tensor>(tensor).getElements<Bits>()[0];
}

TEST(Json, IntegersSpanTheirWholeRange) {
  for (auto [type, json] :
       {std::pair(Type::I8, "[-128, 127]"), std::pair(Type::U8, "[0, 255]"),
        std::pair(Type::I64, "[-9223372036854775808, 9223372036854775807]"),
        std::pair(Type::U64, "[9007199254740993, 18446744073709551615]")})
    EXPECT_EQ(echo(json, type, {2}), json);
  EXPECT_EQ(echo("[3.0, 1e3, 1.5e1, 1200e-2, -0, 0e99]", Type::U16, {kAny}),
            "[3, 1000, 15, 12, 0, 0]");
}

TEST(Json, RefusesNumbersThatDoNotFit) {
  for (auto [type, json] :
       {std::pair(Type::I8, "128"), std::pair(Type::I8, "-129"),
        std::pair(Type::U8, "-1"), std::pair(Type::I64, "9223372036854775808"),
        std::pair(Type::U64, "18446744073709551616"),
        std::pair(Type::U64, "2e19"),
        std::pair(Type::I32, "1e99999999999999999999"),
        std::pair(Type::F16, "65520"), std::pair(Type::F32, "3.5e38"),
        std::pair(Type::F64, "-1e99999999999999999999")})
    EXPECT_THAT(echo(json, type), failsWith("does not fit")) << json;
  EXPECT_THAT(echo("1.5", Type::I32), failsWith("expected an integer"));
  EXPECT_THAT(echo("NaN", Type::I32), failsWith("expected a number"));
  EXPECT_THAT(echo(R"("1")", Type::I32), failsWith("found a string"));
  EXPECT_THAT(echo("2", Type::Bool), failsWith("expected true or false"));
}

TEST(Json, RoundsFloatsOnce) {
  // Each is so little above a midpoint that, as a double, it would be a tie.
  EXPECT_EQ(getBits<uint16_t>("1.00048828125000000000001", Type::F16), 0x3C01);
  EXPECT_EQ(getBits<uint16_t>("1.00390625000000000000001", Type::BF16), 0x3F81);
  EXPECT_EQ(getBits<uint32_t>("16777217.0000000000001", Type::F32), 0x4B800001);
  std::string tie = "1.00048828125" + std::string(100'000, '0');
  EXPECT_EQ(getBits<uint16_t>(tie, Type::F16), 0x3C00);
  EXPECT_EQ(getBits<uint16_t>(tie + "1", Type::F16), 0x3C01);
  EXPECT_EQ(getBits<uint32_t>("-1e-999999", Type::F32), 0x80000000);
}

TEST(Json, PrintsTheShortestFloat) {
  for (auto [type, json] :
       {std::pair(Type::F32, "[0.1, -0.0, 100000.0, 1e-45, 3.4028235e+38]"),
        std::pair(Type::F64, "[0.30000000000000004, 5e-324, 1e+16, 0.0001]"),
        std::pair(Type::F16, "[0.1, 65500.0, 6e-08, 0.01563]"),
        std::pair(Type::BF16, "[0.1, 3.14, NaN, Infinity, -Infinity]")})
    EXPECT_EQ(echo(json, type, {kAny}), json);
}

TEST(Json, SixteenBitFloatsRoundTrip) {
  for (auto [type, infinity] : {std::pair(Type::F16, uint16_t{0x7C00}),
                                std::pair(Type::BF16, uint16_t{0x7F80})}) {
    for (uint16_t bits = 0; bits <= infinity; ++bits) {
      std::string json = show(Tensor::view(type, {}, &bits));
      ASSERT_EQ(getBits<uint16_t>(json, type), bits) << json;
    }
  }
}

TEST(Json, BoolsAndComplexNumbers) {
  EXPECT_EQ(echo("[true,0]", Type::Bool, {2}), "[true, false]");
  EXPECT_EQ(echo("[[1,-0.0],[2.5,3]]", Type::Complex64, {kAny}),
            "[[1.0, -0.0], [2.5, 3.0]]");
  EXPECT_THAT(echo("[1,2,3]", Type::Complex128), failsWith("[re, im]"));
}

TEST(Json, StringsHoldAnyBytes) {
  EXPECT_EQ(echo(R"(["\u00e9\ud83d\ude00", "\u0000\n\"\\\/", {"hex": "C3"},
                     {"hex": "41"}, ""])",
                 Type::String, {kAny}),
            R"(["é😀", "\u0000\n\"\\/", {"hex": "c3"}, "A", ""])");
  for (auto [json, message] :
       {std::pair(R"("\ud83d")", "half of a surrogate pair"),
        std::pair(R"("\ude00\ud83d")", "half of a surrogate pair"),
        std::pair(R"("\q")", "invalid escape"),
        std::pair(R"("\u12")", "invalid escape"),
        std::pair("\"caf\xE9\"", "not valid UTF-8"),
        std::pair("\"open", "no closing quote"),
        std::pair(R"({"hex": "abc"})", "two hexadecimal digits"),
        std::pair("null", "expected a string in double quotes")})
    EXPECT_THAT(echo(json, Type::String), failsWith(message)) << json;
}

TEST(Json, EmptyListsTakeInnerExtentsFromTheType) {
  AnyTensor tensor =
      llvm::cantFail(parseJson("[[], []]", {Type::F32, {2, kAny, 3, kAny}}));
  EXPECT_THAT(std::get<Tensor>(tensor).getShape(),
              ::testing::ElementsAre(2, 0, 3, 0));
  EXPECT_EQ(show(tensor), "[[], []]");
}

TEST(Json, SaysWhereTheShapeIsWrong) {
  EXPECT_EQ(echo("[[1, 2],\n [3]]", Type::I32, {kAny, kAny}),
            "error: line 2, column 2: this list has length 1, but those before "
            "it have length 2");
  EXPECT_EQ(echo("[[1, 2]]", Type::I32, {kAny, 3}),
            "error: has shape [1, 2], but the function takes tensor<?x3xi32>");
  EXPECT_THAT(echo("[1]", Type::I32, {kAny, 1}), failsWith("dimension 1"));
  EXPECT_THAT(echo(std::string(1'000'000, '['), Type::I32, {kAny}),
              failsWith("column 2: expected an element"));
  for (const char *json : {"", "[1", "[1,]", "[,1]", "[1 2]", "[1] [2]"})
    EXPECT_THAT(echo(json, Type::I32, {kAny}), failsWith("expected")) << json;
}

TEST(Json, RefusesWhatIsNotJson) {
  TensorSpec floats{ElementType::F64, {kAny}};
  EXPECT_THAT(show(parseJson("[1,000]", floats)), failsWith("thousands"));
  for (const char *text : {"[01]", "[-01]", "[+1]", "[.5]", "[5.]", "[1.e3]",
                           "[inf]", "[nan]", "[-NaN]", "[1,]", "[1 2]"})
    EXPECT_THAT(show(parseJson(text, floats)), failsWith("column")) << text;
  EXPECT_THAT(show(parseJson("True", {ElementType::Bool, {}})),
              failsWith("JSON"));
  EXPECT_THAT(show(parseJson("\"a\tb\"", {ElementType::String, {}})),
              failsWith("control character"));
  EXPECT_EQ(show(parseJson("[0, -0.5, 1E+2, 10e-1]", floats)),
            "[0.0, -0.5, 100.0, 1.0]");
}
