//===- Checksum.cpp - Telling whether memory has changed ------------------===//

#include "Array.h"

#include "llvm/Support/xxhash.h"

using namespace tweeze::python;

/// Python's own hashes take several times as long as reading the bytes.
static uint64_t checksum(nb::handle array) {
  Elements<uint8_t> bytes(array);
  llvm::ArrayRef<uint8_t> contents(bytes.data(), bytes.size());
  nb::gil_scoped_release release;
  return llvm::xxh3_64bits(contents);
}

void tweeze::python::bindChecksum(nb::module_ &module) {
  module.def("checksum", checksum);
}
