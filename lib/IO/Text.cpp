//===- Text.cpp - A string or a row of numbers a line ---------------------===//

#include "tweeze/IO/Formats.h"

#include "Numbers.h"
#include "Support.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::io;

static Error checkFitsText(ElementType type, size_t rank) {
  if (isComplex(type))
    return fail("text cannot hold complex numbers; use .json or .npy");
  bool isString = type == ElementType::String;
  if (rank > (isString ? 1 : 2))
    return fail(Twine("text cannot hold ") +
                (isString ? "strings" : "numbers") + " of rank " + Twine(rank) +
                "; use .json or .npy");
  return Error::success();
}

/// Lines end in LF or CRLF, or else, in a file with no LF, in CR.
static std::vector<StringRef> splitLines(StringRef text) {
  char terminator = text.contains('\n') ? '\n' : '\r';
  std::vector<StringRef> lines;
  while (!text.empty()) {
    StringRef line;
    std::tie(line, text) = text.split(terminator);
    line.consume_back("\r");
    lines.push_back(line);
  }
  return lines;
}

static SmallVector<StringRef> splitRow(StringRef line) {
  SmallVector<StringRef> fields;
  // The first of these that occurs is the only separator, so that the decimal
  // commas in "1,5;2,5" are refused and not misread.
  for (char separator : {';', '\t', ','}) {
    if (line.contains(separator)) {
      line.split(fields, separator);
      if (fields.back().empty())
        fields.pop_back();
      return fields;
    }
  }
  SplitString(line, fields);
  return fields;
}

/// The space tells a comment from a spreadsheet's "#N/A".
static bool isComment(StringRef line) {
  return line == "#" || line.starts_with("# ");
}

static StringRef unquote(StringRef field) {
  StringRef inner = field;
  return inner.consume_front("\"") && inner.consume_back("\"") ? inner : field;
}

/// Returns the number of rows and of columns.
static Expected<SmallVector<int64_t, 2>>
addNumbers(ArrayRef<StringRef> lines, const TensorSpec &spec,
           TensorCollector &collector) {
  bool isMatrix = spec.shape.size() == 2;
  int64_t numRows = 0;
  int64_t numColumns = isMatrix ? std::max<int64_t>(spec.shape[1], 0) : 1;
  for (auto [index, untrimmed] : enumerate(lines)) {
    StringRef line = untrimmed.trim();
    if (line.empty() || isComment(line))
      continue;
    SmallVector<StringRef> fields =
        isMatrix ? splitRow(line) : SmallVector<StringRef>{line};
    for (StringRef field : fields)
      if (Error error = collector.addNumber(unquote(field.trim())))
        return withContext("line " + Twine(index + 1), std::move(error));
    auto length = static_cast<int64_t>(fields.size());
    if (numRows++ > 0 && length != numColumns)
      return fail("line " + Twine(index + 1) + ": this row has length " +
                  Twine(length) + ", but those before it have length " +
                  Twine(numColumns));
    numColumns = length;
  }
  return SmallVector<int64_t, 2>{numRows, numColumns};
}

Expected<AnyTensor> io::parseText(StringRef buffer, const TensorSpec &spec) {
  if (Error error = checkFitsText(spec.elementType, spec.shape.size()))
    return std::move(error);
  std::string storage;
  Expected<StringRef> text = decodeText(buffer, storage);
  if (!text)
    return text.takeError();
  std::vector<StringRef> lines = splitLines(*text);

  TensorCollector collector(spec);
  SmallVector<int64_t, 2> shape = {static_cast<int64_t>(lines.size())};
  if (spec.elementType == ElementType::String) {
    for (StringRef line : lines)
      collector.addString(line);
  } else if (Error error = addNumbers(lines, spec, collector).moveInto(shape)) {
    return std::move(error);
  }
  bool isScalar = spec.shape.empty() && shape.front() == 1;
  shape.truncate(isScalar ? 0 : std::max<size_t>(spec.shape.size(), 1));
  return collector.finish(shape);
}

static Error printLines(const StringTensor &tensor, raw_ostream &os) {
  if (Error error =
          checkFitsText(ElementType::String, tensor.getShape().size()))
    return error;
  int64_t count = tensor.getNumElements();
  for (int64_t i = 0; i < count; ++i)
    if (tensor[i].contains('\n') || tensor[i].ends_with("\r"))
      return fail("string " + Twine(i) +
                  " holds a line break, which text would lose; use .json");
  if (count > 0 && startsWithByteOrderMark(tensor[0]))
    return fail("string 0 starts with a byte order mark, which text would "
                "lose; use .json");
  for (int64_t i = 0; i < count; ++i)
    os << tensor[i] << '\n';
  return Error::success();
}

static Error printLines(const Tensor &tensor, raw_ostream &os) {
  ElementType type = tensor.getElementType();
  ArrayRef<int64_t> shape = tensor.getShape();
  if (Error error = checkFitsText(type, shape.size()))
    return error;
  int64_t numColumns = shape.size() == 2 ? shape[1] : 1;
  if (numColumns == 0 && shape[0] > 0)
    return fail("text cannot hold empty rows; use .json or .npy");
  const auto *elements = static_cast<const char *>(tensor.getData());
  for (int64_t i = 0, count = tensor.getNumElements(); i < count; ++i) {
    printNumber(elements + i * getByteSize(type), type, os);
    os << ((i + 1) % numColumns == 0 ? '\n' : ' ');
  }
  return Error::success();
}

Error io::printText(const AnyTensor &tensor, raw_ostream &os) {
  return std::visit([&](const auto &value) { return printLines(value, os); },
                    tensor);
}
