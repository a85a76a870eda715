//===- Format.cpp - Fuzzes the parser of one file format ------------------===//
//
// An input is the file, after two bytes: an element type, and a rank in the low
// two bits with two bits for each extent above. What parses must fit that type,
// and come back the same when it is printed and parsed again.
//
//===----------------------------------------------------------------------===//

#include "tweeze/IO/Formats.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::tweeze;

static TensorSpec readSpec(uint8_t type, uint8_t shape) {
  constexpr int64_t kExtents[] = {TensorSpec::kDynamic, 0, 1, 2};
  TensorSpec spec;
  spec.elementType = static_cast<ElementType>(
      type % (static_cast<int>(ElementType::String) + 1));
  for (int dim = 1; dim <= (shape & 3); ++dim)
    spec.shape.push_back(kExtents[shape >> 2 * dim & 3]);
  return spec;
}

static ArrayRef<int64_t> getShape(const AnyTensor &tensor) {
  return std::visit([](const auto &value) { return value.getShape(); }, tensor);
}

/// Returns nothing if the format cannot hold `tensor`.
template <typename Result>
static std::optional<std::string> print(Result (*printer)(const AnyTensor &,
                                                          raw_ostream &),
                                        const AnyTensor &tensor) {
  std::string text;
  raw_string_ostream os(text);
  if constexpr (std::is_void_v<Result>)
    printer(tensor, os);
  else if (errorToBool(printer(tensor, os)))
    return std::nullopt;
  return text;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2)
    return -1;
  TensorSpec spec = readSpec(data[0], data[1]);
  Expected<AnyTensor> tensor =
      TWEEZE_PARSE({reinterpret_cast<const char *>(data) + 2, size - 2}, spec);
  if (!tensor) {
    if (toString(tensor.takeError()).find('\n') != std::string::npos)
      report_fatal_error("the message has several lines");
    return 0;
  }
  if (!spec.acceptsShape(getShape(*tensor)))
    report_fatal_error("the shape is not that of the type");

  std::optional<std::string> printed = print(TWEEZE_PRINT, *tensor);
  if (!printed)
    return 0;
  Expected<AnyTensor> again = TWEEZE_PARSE(*printed, spec);
  if (!again)
    report_fatal_error(again.takeError());
  if (getShape(*again) != getShape(*tensor) ||
      print(TWEEZE_PRINT, *again) != printed)
    report_fatal_error("the tensor changed on its way through the format");
  return 0;
}
