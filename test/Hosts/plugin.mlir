// Stock tools all the way, with no Tweeze runtime.
// A stock mlir-opt cannot load instrumented code.
// UNSUPPORTED: sanitize
// RUN: mlir-opt %s --load-dialect-plugin=%build_dir/lib/TweezePlugin%shlibext \
// RUN:   --pass-pipeline='builtin.module(convert-tweeze-to-linalg{on-error=assert})' \
// RUN: | mlir-opt --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --convert-linalg-to-loops --expand-strided-metadata --lower-affine \
// RUN:   --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN: | mlir-runner --entry-point-result=void \
// RUN:   --shared-libs=%mlir_runner_utils,%mlir_c_runner_utils \
// RUN: | FileCheck %s

// The passes also load alone.
// RUN: echo 'module {}' | mlir-opt --load-pass-plugin=%build_dir/lib/TweezePlugin%shlibext \
// RUN:   --pass-pipeline='builtin.module(convert-tweeze-to-linalg)'

func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefI8(tensor<*xi8>) attributes {llvm.emit_c_interface}

func.func @main() {
  %ids = arith.constant dense<[[2], [0]]> : tensor<2x1xi64>
  %table = arith.constant dense<[10, 20, 30]> : tensor<3xi32>
  %numbers = tweeze.gather_nd %table[%ids]
      : (tensor<3xi32>, tensor<2x1xi64>) -> tensor<2xi32>
  %shown = tensor.cast %numbers : tensor<2xi32> to tensor<*xi32>
  // CHECK: [30, 10]
  call @printMemrefI32(%shown) : (tensor<*xi32>) -> ()

  %words = tweeze.constant dense<["Hello", "there", "World"]> : tensor<3x!tweeze.string>
  %picked = tweeze.gather_nd %words[%ids]
      : (tensor<3x!tweeze.string>, tensor<2x1xi64>) -> tensor<2x!tweeze.string>
  %two = arith.constant dense<2> : tensor<i32>
  %cut = tweeze.substr %picked, %two, %two unit(utf8)
      : (tensor<2x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<2x!tweeze.string>
  %offsets, %bytes = tweeze.pack %cut
      : (tensor<2x!tweeze.string>) -> (tensor<3xi32>, tensor<?xi8>)
  %text = tensor.cast %bytes : tensor<?xi8> to tensor<*xi8>
  // CHECK: [r, l, l, l]
  call @printMemrefI8(%text) : (tensor<*xi8>) -> ()
  return
}
