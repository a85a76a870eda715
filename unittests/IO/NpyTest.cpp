//===- NpyTest.cpp - Odd and damaged .npy files ---------------------------===//
//
// test/Tools/tweeze-run/ checks sound files against NumPy itself.
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"

using namespace mlir::tweeze;
using namespace mlir::tweeze::io;
using namespace mlir::tweeze::io::testing;
using namespace std::string_literals;

static std::string makeFile(const std::string &dictionary,
                            const std::string &data) {
  return "\x93NUMPY\x01\0"s + static_cast<char>(dictionary.size()) + '\0' +
         dictionary + data;
}

static std::string makeFile(const std::string &descr, const std::string &shape,
                            const std::string &data) {
  return makeFile("{'descr': '" + descr +
                      "', 'fortran_order': False, 'shape': " + shape + "}",
                  data);
}

static std::string read(const std::string &file,
                        ElementType type = ElementType::I16) {
  return show(parseNpy(file, {type, {kAny}}));
}

TEST(Npy, ReadsOtherWritersHeaders) {
  EXPECT_EQ(read(makeFile(R"({"shape":(2L,),u'descr':u'>i2',)"
                          R"("fortran_order":True,}  )",
                          "\0\1\1\0"s)),
            "[1, 256]");
}

TEST(Npy, ReadsEverySpellingOfAType) {
  for (const char *descr :
       {"<i2", "i2", "=i2", "<h", "h", "int16", "short", "<i02"})
    EXPECT_EQ(read(makeFile(descr, "(1,)", "\1\0"s)), "[1]") << descr;
  EXPECT_EQ(read(makeFile(">h", "(1,)", "\1\0"s)), "[256]");
  for (const char *descr : {"<d", "double", "float", "float64"})
    EXPECT_EQ(
        read(makeFile(descr, "(1,)", "\0\0\0\0\0\0\0\x40"s), ElementType::F64),
        "[2.0]");
  EXPECT_EQ(read(makeFile("|?", "(1,)", "\1"), ElementType::Bool), "[true]");
  EXPECT_EQ(read(makeFile("b", "(1,)", "\xFF"), ElementType::I8), "[-1]");
  for (const char *descr : {"|S1", "a1", "c"})
    EXPECT_EQ(read(makeFile(descr, "(1,)", "x"), ElementType::String),
              R"(["x"])");
  EXPECT_EQ(read(makeFile("<U0", "(2,)", ""), ElementType::String),
            R"(["", ""])");
}

TEST(Npy, BoolsBecomeZeroOrOne) {
  AnyTensor tensor = llvm::cantFail(
      parseNpy(makeFile("|b1", "(2,)", "\0\xFE"s), {ElementType::Bool, {2}}));
  EXPECT_THAT(std::get<Tensor>(tensor).getElements<uint8_t>(),
              ::testing::ElementsAre(0, 1));
}

TEST(Npy, EveryPrefixIsTruncated) {
  std::string file = makeFile("<i2", "(2,)", "abcd");
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_THAT(read(file.substr(0, size)), failsWith("is truncated")) << size;
  EXPECT_THAT(read(file + file), failsWith("more than one array"));
}

TEST(Npy, RefusesDamagedHeaders) {
  for (const char *shape : {"(-1,)", "(1.5,)", "(99999999999999999999,)", "(1"})
    EXPECT_THAT(read(makeFile("<i2", shape, "")), failsWith("malformed"));
  EXPECT_THAT(read(makeFile("{'descr': '<i2'}", "")), failsWith("malformed"));
  EXPECT_THAT(read(makeFile("<i2", "(9223372036854775807,)", "")),
              failsWith("too large"));
  EXPECT_THAT(read(makeFile("<M8[ns]", "(0,)", "")), failsWith("unsupported"));
  EXPECT_THAT(read("\x93NUMPY\x04\0"s), failsWith("version 4"));
  EXPECT_THAT(read("1 2 3\n"), failsWith("not a .npy file"));
  EXPECT_THAT(read(makeFile("<U1", "(1,)", "\0\xD8\0\0"s), ElementType::String),
              failsWith("string 0 is not valid Unicode"));
}

TEST(Npy, KeepsOrRefusesAwkwardStrings) {
  TensorSpec spec{ElementType::String, {kAny}};
  for (const char *json : {"[]", R"([""])", R"(["a\u0000b", "語\n"])",
                           R"([{"hex": "ff"}, "é"])", "[\"\xEF\xBB\xBF\"]"})
    EXPECT_EQ(show(parseNpy(convert(json, spec, printNpy), spec)), json);
  EXPECT_THAT(convert(R"(["a", "b\u0000"])", spec, printNpy),
              failsWith("string 1 ends in a NUL"));
}
