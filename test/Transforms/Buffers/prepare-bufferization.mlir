// RUN: tweeze-opt %s --tweeze-internal-prepare-bufferization | FileCheck %s

// CHECK-LABEL: func.func private @arguments.body
// CHECK-SAME: {bufferization.writable = false}
// CHECK-SAME: bufferization.buffer_layout = strided<[?], offset: ?>
// CHECK-SAME: attributes {tweeze.entry = "arguments"}
func.func @arguments(%plain: tensor<?xi8>, %strided: tensor<?xi8> {tweeze.strided}) {
  return
}

// CHECK-LABEL: @loop.body
// CHECK: scf.for {{.*}} -> (memref<?xi8>, memref<?xi8>, tensor<?xi8>)
func.func @loop(%a: tensor<?xi8>, %b: tensor<?xi8>, %n: index, %x: i8) {
  %0:3 = scf.for %i = %n to %n step %n iter_args(%p = %a, %q = %b, %r = %a)
      -> (tensor<?xi8>, tensor<?xi8>, tensor<?xi8>) {
    %written = tensor.insert %x into %r[%i] : tensor<?xi8>
    scf.yield %q, %p, %written : tensor<?xi8>, tensor<?xi8>, tensor<?xi8>
  }
  return
}

// CHECK-LABEL: @splat.body
// CHECK-NOT: dense
// CHECK: linalg.fill
func.func @splat() -> tensor<4000000000xi8> {
  %0 = arith.constant dense<1> : tensor<4000000000xi8>
  return %0 : tensor<4000000000xi8>
}

// CHECK-LABEL: @read_in_a_kernel
// CHECK: linalg.generic
// CHECK-NOT: tensor.empty
// CHECK: linalg.yield
func.func @read_in_a_kernel(%out: tensor<?xi8>) -> (tensor<?xi8>, tensor<4xi8>) {
  %empty = tensor.empty() : tensor<4xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%out : tensor<?xi8>) {
  ^bb0(%old: i8):
    %i = linalg.index 0 : index
    %x = tensor.extract %empty[%i] : tensor<4xi8>
    %y = tensor.extract %empty[%i] : tensor<4xi8>
    %sum = arith.addi %x, %y : i8
    linalg.yield %sum : i8
  } -> tensor<?xi8>
  return %0, %empty : tensor<?xi8>, tensor<4xi8>
}
