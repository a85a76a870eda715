//===- Text.cpp - Plain text, CSV and TSV ---------------------------------===//

#include "tweeze/IO/Formats.h"

#include "NumberTable.h"
#include "Numbers.h"
#include "Records.h"
#include "Support.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::io;

/// The separator of plain text, in which a string is a whole line.
static constexpr char kPlain = ' ';

static Error checkFitsText(ElementType type, size_t rank, char separator) {
  if (isComplex(type))
    return fail("text cannot hold complex numbers; use .json or .npy");
  bool isString = type == ElementType::String;
  if (rank > (isString && separator == kPlain ? 1 : 2))
    return fail(Twine("text cannot hold ") +
                (isString ? "strings" : "numbers") + " of rank " + Twine(rank) +
                "; use .json or .npy");
  return Error::success();
}

static Expected<AnyTensor> parseLines(StringRef text, const TensorSpec &spec) {
  TensorCollector collector(spec);
  int64_t count = 0;
  for (char lineEnd = getLineEnd(text); !text.empty(); ++count) {
    StringRef line;
    std::tie(line, text) = text.split(lineEnd);
    line.consume_back("\r");
    collector.addString(line);
  }
  return collector.finishRows(count, 1);
}

static std::string unquote(StringRef field) {
  StringRef inner = field.trim(' ');
  if (!inner.consume_front("\"") || !inner.consume_back("\""))
    return field.str();
  return join(split(inner, "\"\""), "\"");
}

/// Returns ';' for a matrix whose first row has semicolons and no commas.
static char findSeparator(StringRef text, const TensorSpec &spec, char usual) {
  Record first{text.ltrim("\r\n").split(getLineEnd(text)).first.rtrim('\r'), 1};
  if (char declared = getDeclaredSeparator(first))
    return declared;
  return spec.shape.size() == 2 && first.holds(';') && !first.holds(usual)
             ? ';'
             : usual;
}

/// Nothing tells a header from other strings, so every row is data.
static Expected<AnyTensor>
parseStringTable(StringRef text, const TensorSpec &spec, char usual) {
  char separator = findSeparator(text, spec, usual);
  bool isMatrix = spec.shape.size() == 2;
  TensorCollector collector(spec);
  int64_t numRows = 0;
  size_t numColumns = isMatrix ? std::max<int64_t>(spec.shape[1], 0) : 1;
  auto addRow = [&](const Record &record) -> Error {
    if (record.text.empty() || getDeclaredSeparator(record))
      return Error::success();
    SmallVector<StringRef> fields = record.split(separator);
    if (numRows++ == 0 && isMatrix)
      numColumns = fields.size();
    if (fields.size() != numColumns)
      return record.fail("this row has length " + Twine(fields.size()) +
                         ", but expected " + Twine(numColumns));
    for (StringRef field : fields)
      collector.addString(unquote(field));
    return Error::success();
  };
  if (Error error = forEachRecord(text, StringRef(&separator, 1), addRow))
    return std::move(error);
  return collector.finishRows(numRows, static_cast<int64_t>(numColumns));
}

static Expected<AnyTensor> parse(StringRef buffer, const TensorSpec &spec,
                                 char separator) {
  if (Error error =
          checkFitsText(spec.elementType, spec.shape.size(), separator))
    return std::move(error);
  std::string storage;
  Expected<StringRef> text = decodeText(buffer, storage);
  if (!text)
    return text.takeError();
  if (spec.elementType != ElementType::String)
    return parseNumberTable(*text, spec, separator);
  return separator == kPlain ? parseLines(*text, spec)
                             : parseStringTable(*text, spec, separator);
}

Expected<AnyTensor> io::parseText(StringRef buffer, const TensorSpec &spec) {
  return parse(buffer, spec, kPlain);
}

Expected<AnyTensor> io::parseCsv(StringRef buffer, const TensorSpec &spec) {
  return parse(buffer, spec, ',');
}

Expected<AnyTensor> io::parseTsv(StringRef buffer, const TensorSpec &spec) {
  return parse(buffer, spec, '\t');
}

static Error printRows(ElementType type, ArrayRef<int64_t> shape,
                       char separator, raw_ostream &os,
                       function_ref<void(int64_t)> printOne) {
  if (Error error = checkFitsText(type, shape.size(), separator))
    return error;
  int64_t numRows = shape.empty() ? 1 : shape[0];
  int64_t numColumns = shape.size() == 2 ? shape[1] : 1;
  if (numColumns == 0 && numRows > 0)
    return fail("text cannot hold empty rows; use .json or .npy");
  for (int64_t i = 0; i < numRows * numColumns; ++i) {
    printOne(i);
    os << ((i + 1) % numColumns == 0 ? '\n' : separator);
  }
  return Error::success();
}

static Error checkFitsLines(const StringTensor &tensor) {
  int64_t count = tensor.getNumElements();
  for (int64_t i = 0; i < count; ++i)
    if (tensor[i].contains('\n') || tensor[i].ends_with("\r"))
      return fail("string " + Twine(i) +
                  " holds a line break, which text would lose; use .json");
  if (count > 0 && startsWithByteOrderMark(tensor[0]))
    return fail("string 0 starts with a byte order mark, which text would "
                "lose; use .json");
  return Error::success();
}

static Error print(const StringTensor &tensor, char separator,
                   raw_ostream &os) {
  if (separator == kPlain)
    if (Error error = checkFitsLines(tensor))
      return error;
  auto printOne = [&](int64_t i) {
    if (separator == kPlain)
      os << tensor[i];
    else
      os << '"' << join(split(tensor[i], '"'), "\"\"") << '"';
  };
  return printRows(ElementType::String, tensor.getShape(), separator, os,
                   printOne);
}

static Error print(const Tensor &tensor, char separator, raw_ostream &os) {
  ElementType type = tensor.getElementType();
  const auto *elements = static_cast<const char *>(tensor.getData());
  return printRows(type, tensor.getShape(), separator, os, [&](int64_t i) {
    printNumber(elements + i * getByteSize(type), type, os);
  });
}

static Error print(const AnyTensor &tensor, char separator, raw_ostream &os) {
  return std::visit(
      [&](const auto &value) { return print(value, separator, os); }, tensor);
}

Error io::printText(const AnyTensor &tensor, raw_ostream &os) {
  return print(tensor, kPlain, os);
}

Error io::printCsv(const AnyTensor &tensor, raw_ostream &os) {
  return print(tensor, ',', os);
}

Error io::printTsv(const AnyTensor &tensor, raw_ostream &os) {
  return print(tensor, '\t', os);
}
