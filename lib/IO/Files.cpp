//===- Files.cpp - Tensors in files ---------------------------------------===//

#include "tweeze/IO/Files.h"

#include "Support.h"
#include "tweeze/IO/Formats.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <deque>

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
  return fail(path + ": unknown format; the name must end in .npy, .json or "
                     ".txt");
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

  auto buffer = MemoryBuffer::getFile(input, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!buffer)
    return fail(input + ": " + buffer.getError().message());
  Expected<AnyTensor> tensor = format->parse((*buffer)->getBuffer(), spec);
  if (!tensor)
    return withContext(input, tensor.takeError());
  return tensor;
}

/// Returns the absolute path to rename onto. Links are followed, since the
/// rename would otherwise replace them.
static Expected<std::string> resolveOutput(StringRef path) {
  if (!findFormat(path))
    return unknownFormat(path);
  SmallString<128> resolved;
  if (!fs::real_path(path, resolved)) {
    if (!fs::is_regular_file(resolved))
      return fail(path + ": exists and is not a regular file");
    if (!fs::can_write(resolved))
      return fail(path + ": is write-protected");
    return std::string(resolved);
  }
  StringRef folder = sys::path::parent_path(path);
  if (std::error_code code =
          fs::real_path(folder.empty() ? "." : folder, resolved))
    return fail(path + ": " + code.message());
  sys::path::append(resolved, sys::path::filename(path));
  return std::string(resolved);
}

static Expected<std::vector<std::string>>
resolveOutputs(ArrayRef<std::string> paths) {
  std::vector<std::string> targets;
  StringSet<> seen;
  for (const std::string &path : paths) {
    if (Error error = resolveOutput(path).moveInto(targets.emplace_back()))
      return std::move(error);
    if (!seen.insert(targets.back()).second)
      return fail(path + ": is given for two results");
  }
  return targets;
}

Error io::checkOutputs(ArrayRef<std::string> paths) {
  return resolveOutputs(paths).takeError();
}

namespace {
/// A file that is removed, on a signal too, unless it has been renamed.
/// fs::TempFile would take a % in the folder's name for a placeholder, and
/// falls back on copying, which can leave half a file.
class Temporary {
public:
  explicit Temporary(StringRef target) : target(target) {
    path = sys::path::parent_path(target);
    SmallString<32> name;
    fs::createUniquePath(".tweeze-%%%%%%%%%%%%.tmp", name,
                         /*MakeAbsolute=*/false);
    sys::path::append(path, name);
  }
  Temporary(const Temporary &) = delete;
  Temporary &operator=(const Temporary &) = delete;
  ~Temporary() {
    (void)fs::remove(path);
    sys::DontRemoveFileOnSignal(path);
  }

  Error write(const Format &format, const AnyTensor &tensor) const;
  Error rename() const { return errorCodeToError(fs::rename(path, target)); }

private:
  StringRef target;
  SmallString<128> path;
};
} // namespace

Error Temporary::write(const Format &format, const AnyTensor &tensor) const {
  sys::RemoveFileOnSignal(path);
  std::error_code code;
  raw_fd_ostream os(path, code, fs::CD_CreateNew);
  if (code)
    return errorCodeToError(code);
  if (ErrorOr<fs::perms> permissions = fs::getPermissions(target))
    (void)fs::setPermissions(path, *permissions);

  Error error = format.print(tensor, os);
  os.close();
  code = os.error();
  os.clear_error();
  return joinErrors(std::move(error), errorCodeToError(code));
}

Error io::writeOutputs(ArrayRef<std::string> paths,
                       ArrayRef<AnyTensor> tensors) {
  Expected<std::vector<std::string>> targets = resolveOutputs(paths);
  if (!targets)
    return targets.takeError();
  std::deque<Temporary> files;
  for (auto [path, target, tensor] : zip_equal(paths, *targets, tensors))
    if (Error error =
            files.emplace_back(target).write(*findFormat(path), tensor))
      return withContext(path, std::move(error));
  for (auto [path, file] : zip_equal(paths, files))
    if (Error error = file.rename())
      return withContext(path, std::move(error));
  return Error::success();
}
