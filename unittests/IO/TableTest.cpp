//===- TableTest.cpp - Tables as spreadsheets save them -------------------===//

#include "Helpers.h"

using namespace mlir::tweeze;
using namespace mlir::tweeze::io;
using namespace mlir::tweeze::io::testing;

static const TensorSpec kIntegers{ElementType::I32, {kAny, kAny}};
static const TensorSpec kFloats{ElementType::F64, {kAny, kAny}};
static const TensorSpec kColumn{ElementType::F64, {kAny}};
static const TensorSpec kWords{ElementType::String, {kAny}};
static const TensorSpec kStrings{ElementType::String, {kAny, kAny}};

TEST(Table, SkipsWhatHoldsNoNumber) {
  for (const char *text :
       {"1,2\n3,4", "row,column\r\n1,2\r\n,\r\n3,4\r\n", "x1,x2\n1,2\n3,4",
        "Report 2024; final\n\n\"a,b\",\"c\nd\"\n1,2\n\n3,4\n,,\n",
        "2024 report,\na,b\n1,2\n3,4", "sep=;\na;b\n1;2\n3;4",
        "a;b;\n1;2;\n;;\n3;4;", ",,\n,a,b\n,1,2\n,3,4", "\"1\", \"2\"\n3 ,4",
        "a\tb\n1\t2\n3\t4", "\xEF\xBB\xBF# note\n1,2\n3,4",
        "列一1,列二2\n1,2\n3,4"})
    EXPECT_EQ(show(parseCsv(text, kIntegers)), "[[1, 2], [3, 4]]") << text;
  EXPECT_EQ(show(parseTsv("a, b\tc\n1\t2\n\t\n3\t4", kIntegers)),
            "[[1, 2], [3, 4]]");
  EXPECT_EQ(show(parseText("row column\n1 2\n3 4", kIntegers)),
            "[[1, 2], [3, 4]]");
  EXPECT_EQ(show(parseCsv("weight\n1\n\n2\n", kColumn)), "[1.0, 2.0]");
  EXPECT_EQ(show(parseCsv("a,b\n", kIntegers)), "[]");
}

TEST(Table, NeverSkipsANumberOrAMissingOne) {
  for (const char *text :
       {"id,7\n1,2", "NA,NA\n1,2", "#N/A,#DIV/0!\n1,2", "-,-\n1,2",
        "5%,6%\n1,2", "１,２\n1,2", "$5,$6\n1,2", "5kg,6kg\n1,2",
        "1,2\ntotal,3", "1,2\nend,end", "a,b\n1,\n3,", "a,b\n,2\n,4", "1,\n,2",
        "1,2\n3", "elm,oak\nash,fir", "\"1,2\n3,4"})
    EXPECT_THAT(show(parseCsv(text, kIntegers)), failsWith("line ")) << text;
}

TEST(Table, ReadsDecimalCommas) {
  for (const char *text :
       {"0,5;1,25\n2,5;3", "a;b\n0,5;1,250\n2,500;3", "0,5\t1,250\n2,5\t3",
        "\"0,5\",\"1,25\"\n\"2,5\",3", "5,0E-1;1,25\n2,5;3"})
    for (auto parse : {parseCsv, parseText})
      EXPECT_EQ(show(parse(text, kFloats)), "[[0.5, 1.25], [2.5, 3.0]]")
          << text;
  EXPECT_EQ(show(parseCsv("1,125;2,375", kFloats)), "[[1.125, 2.375]]");
  EXPECT_EQ(show(parseTsv("0,5\n\xE2\x88\x92"
                          "1,5",
                          kColumn)),
            "[0.5, -1.5]");
  EXPECT_THAT(show(parseCsv("0,5;1,5\n2,5", kFloats)), failsWith("length 1"));
}

TEST(Table, RefusesWhatMayBeThousands) {
  for (const char *text : {"1,000\t2", "\"1,000\",2", "1,000;2.5", "1.000;2,5"})
    EXPECT_THAT(show(parseCsv(text, kFloats)), failsWith("thousands")) << text;
  for (const char *text : {"1,000;2", "1.000;2", "1.000,5;2", "1,000,000;2"})
    EXPECT_THAT(show(parseCsv(text, kIntegers)), failsWith("thousands"))
        << text;
  EXPECT_THAT(show(parseTsv("1,2\n3,4", kFloats)), failsWith("no tabs"));
  EXPECT_THAT(show(parseCsv("0,5\n1,5", kColumn)), failsWith("decimal comma"));
}

TEST(Table, ReadsEveryRowOfStrings) {
  EXPECT_EQ(show(parseCsv("a,\"b,\"\"c\"\"\"\r\n\r\n5\" nail,\"d\ne\"\r\n",
                          kStrings)),
            R"([["a", "b,\"c\""], ["5\" nail", "d\ne"]])");
  EXPECT_EQ(show(parseCsv("a;b\nc,d;e", kStrings)),
            R"([["a", "b"], ["c,d", "e"]])");
  EXPECT_EQ(show(parseTsv("a, b\n\"\"\n", kWords)), R"(["a, b", ""])");
  EXPECT_THAT(show(parseCsv("a\nb,c", kWords)), failsWith("line 2"));
}

TEST(Table, WhatIsPrintedReadsBack) {
  const char *strings = R"([["", "a\"b"], ["c,d\te", "\r\n"]])";
  const char *numbers = "[[1.125, NaN], [-Infinity, 1e+20]]";
  for (auto [print, parse] :
       {std::pair(&printCsv, &parseCsv), std::pair(&printTsv, &parseTsv)}) {
    EXPECT_EQ(show(parse(convert(strings, kStrings, print), kStrings)),
              strings);
    EXPECT_EQ(show(parse(convert(numbers, kFloats, print), kFloats)), numbers);
  }
}
