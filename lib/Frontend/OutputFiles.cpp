//===- OutputFiles.cpp - Outputs that all change, or none -----------------===//

#include "Frontend/OutputFiles.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

using namespace llvm;
using namespace mlir::tweeze;
namespace fs = llvm::sys::fs;

static Error fail(StringRef path, const Twine &reason) {
  return createStringError((path == "-" ? "standard output" : path) + ": " +
                           reason);
}

static bool isStream(StringRef path) {
  // These may lead to a regular file, which the shell then has open.
  if (is_contained({"-", "/dev/stdout", "/dev/stderr"}, path) ||
      path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/"))
    return true;
  bool isOther = false;
  return !fs::is_other(path, isOther) && isOther;
}

/// Returns the absolute path to rename onto. Links are followed, even to a file
/// that is not there yet, since the rename would otherwise replace them.
static Expected<std::string> findTarget(StringRef path) {
  SmallString<128> target;
  std::error_code code = fs::real_path(path, target);
  if (!code && !fs::is_regular_file(target))
    return fail(path, "exists and is not a regular file");
  if (!code && !fs::can_write(target))
    return fail(path, "is write-protected");
  if (!code)
    return std::string(target);
  if (code != std::errc::no_such_file_or_directory)
    return fail(path, code.message());

  std::filesystem::path given = path.str();
  if (std::filesystem::path link = std::filesystem::read_symlink(given, code);
      !code)
    return findTarget((given.parent_path() / link).string());
  if ((code = fs::real_path((given.parent_path() / ".").string(), target)))
    return fail(path, code.message());
  sys::path::append(target, sys::path::filename(path));
  return std::string(target);
}

Expected<OutputFiles> OutputFiles::open(ArrayRef<std::string> paths) {
  OutputFiles outputs;
  StringSet<> seen;
  for (const std::string &path : paths) {
    File &file = outputs.files.emplace_back();
    file.path = path;
    if (isStream(path))
      continue;
    if (Error error = findTarget(path).moveInto(file.target))
      return std::move(error);
    if (!seen.insert(file.target).second)
      return fail(path, "is given for two results");
  }
  return outputs;
}

OutputFiles::~OutputFiles() {
  for (const File &file : files) {
    if (file.temporary.empty())
      continue;
    (void)fs::remove(file.temporary);
    sys::DontRemoveFileOnSignal(file.temporary);
  }
}

/// fs::TempFile would take a % in the folder's name for a placeholder, and
/// falls back on copying, which can leave half a file.
static std::string nameTemporary(StringRef target) {
  SmallString<32> name;
  fs::createUniquePath(".tweeze-%%%%%%%%%%%%.tmp", name,
                       /*MakeAbsolute=*/false);
  SmallString<128> path = sys::path::parent_path(target);
  sys::path::append(path, name);
  return std::string(path);
}

Error OutputFiles::write(size_t position,
                         function_ref<Error(raw_ostream &)> print) {
  File &file = files[position];
  bool isStaged = !file.target.empty();
  if (isStaged) {
    file.temporary = nameTemporary(file.target);
    sys::RemoveFileOnSignal(file.temporary);
  }
  std::error_code code;
  raw_fd_ostream os(isStaged ? file.temporary : file.path, code,
                    isStaged ? fs::CD_CreateNew : fs::CD_OpenExisting,
                    fs::FA_Write, isStaged ? fs::OF_None : fs::OF_Append);
  if (code)
    return fail(file.path, code.message());
  if (ErrorOr<fs::perms> permissions = fs::getPermissions(file.target))
    (void)fs::setPermissions(file.temporary, *permissions);

  Error error = print(os);
  if (isStaged)
    os.close();
  else
    os.flush();
  code = os.error();
  os.clear_error();
  if (error || !code)
    return error;
  return fail(file.path, code.message());
}

Error OutputFiles::commit() {
  for (const File &file : files)
    if (!file.temporary.empty())
      if (std::error_code code = fs::rename(file.temporary, file.target))
        return fail(file.path, code.message());
  return Error::success();
}
