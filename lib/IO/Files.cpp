//===- Files.cpp - Tensors in files ---------------------------------------===//

#include "tweeze/IO/Files.h"

#include "Frontend/OutOfMemory.h"
#include "Frontend/OutputFiles.h"
#include "Support.h"
#include "tweeze/IO/Formats.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::io;
namespace fs = llvm::sys::fs;

namespace {
struct Format {
  StringLiteral extension;
  Expected<AnyTensor> (*parse)(StringRef, const TensorSpec &);
  Error (*print)(const AnyTensor &, raw_ostream &);
};
} // namespace

static constexpr Format kFormats[] = {
    {".npy", parseNpy, printNpy},
    {".txt", parseText, printText},
    {".csv", parseCsv, printCsv},
    {".tsv", parseTsv, printTsv},
    {".json", parseJson, [](const AnyTensor &tensor, raw_ostream &os) -> Error {
       printJson(tensor, os);
       return Error::success();
     }}};

static const Format *findFormat(StringRef path) {
  for (const Format &format : kFormats)
    if (path.ends_with_insensitive(format.extension))
      return &format;
  return nullptr;
}

static Error unknownFormat(StringRef path) {
  return fail(path + ": unknown format; the name must end in .npy, .json, "
                     ".csv, .tsv or .txt");
}

Expected<AnyTensor> io::readInput(StringRef input, const TensorSpec &spec) {
  const Format *format = findFormat(input);
  if (!format) {
    Expected<AnyTensor> tensor = parseJson(input, spec);
    if (tensor)
      return tensor;
    Error error = tensor.takeError();
    if (!fs::exists(input))
      return withContext("inline JSON " + quote(input), std::move(error));
    consumeError(std::move(error));
    return unknownFormat(input);
  }

  ReadingFile reading(input);
  auto buffer = MemoryBuffer::getFile(input, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!buffer)
    return fail(input + ": " + buffer.getError().message());
  Expected<AnyTensor> tensor = format->parse((*buffer)->getBuffer(), spec);
  if (!tensor)
    return withContext(input, tensor.takeError());
  return tensor;
}

static Expected<OutputFiles> openOutputs(ArrayRef<std::string> paths) {
  for (const std::string &path : paths)
    if (!findFormat(path))
      return unknownFormat(path);
  return OutputFiles::open(paths);
}

Error io::checkOutputs(ArrayRef<std::string> paths) {
  return openOutputs(paths).takeError();
}

Error io::writeOutputs(ArrayRef<std::string> paths,
                       ArrayRef<AnyTensor> tensors) {
  Expected<OutputFiles> files = openOutputs(paths);
  if (!files)
    return files.takeError();
  for (size_t i = 0; i < paths.size(); ++i) {
    auto print = [&](raw_ostream &os) -> Error {
      if (Error error = findFormat(paths[i])->print(tensors[i], os))
        return withContext(paths[i], std::move(error));
      return Error::success();
    };
    if (Error error = files->write(i, print))
      return error;
  }
  return files->commit();
}
