// Upstream's own passes can lower a reshape of strings to several dynamic extents.

// RUN: tweeze-opt %s --convert-tweeze-to-linalg \
// RUN:   | mlir-opt --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops \
// RUN:       --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm \
// RUN:       --reconcile-unrealized-casts \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s

// CHECK: define {{.*}} @reshape
func.func @reshape(%x: tensor<?x!tweeze.string>, %shape: tensor<2xi32>) -> tensor<?x?x!tweeze.string> {
  %0 = tensor.reshape %x(%shape) : (tensor<?x!tweeze.string>, tensor<2xi32>) -> tensor<?x?x!tweeze.string>
  return %0 : tensor<?x?x!tweeze.string>
}
