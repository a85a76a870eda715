// RUN: tweeze-opt %s | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --mlir-print-op-generic | tweeze-opt | FileCheck %s
// RUN: tweeze-opt %s --emit-bytecode | tweeze-opt | FileCheck %s

// CHECK-LABEL: @constants
// CHECK: tweeze.constant dense<["Hello", "a\00\FF", ""]> : tensor<3x!tweeze.string>
// CHECK: tweeze.constant dense<> : tensor<0x!tweeze.string>
// CHECK: tweeze.constant dense<[255, 1]> : tensor<2xui8>
func.func @constants() {
  %words = tweeze.constant dense<["Hello", "a\00\FF", ""]> : tensor<3x!tweeze.string>
  %none = tweeze.constant dense<> : tensor<0x!tweeze.string>
  %unsigned = tweeze.constant dense<[255, 1]> : tensor<2xui8>
  return
}

// CHECK-LABEL: @gather_nd
// CHECK-SAME: (%[[TABLE:.*]]: tensor<8x?xf32>, %[[IDS:.*]]: tensor<8x1xui16>)
// CHECK: tweeze.gather_nd %[[TABLE]][%[[IDS]]] : (tensor<8x?xf32>, tensor<8x1xui16>) -> tensor<8x?xf32>
// CHECK: tweeze.gather_nd %[[TABLE]][%[[IDS]]] batch_dims(1) out_of_bounds(zero) :
// CHECK: tweeze.gather_nd %[[TABLE]][%[[IDS]]] batch_dims(1) out_of_bounds(wrap) :
// CHECK: tweeze.gather_nd %[[TABLE]][%[[IDS]]] :
func.func @gather_nd(%table: tensor<8x?xf32>, %ids: tensor<8x1xui16>) {
  %plain = tweeze.gather_nd %table[%ids] : (tensor<8x?xf32>, tensor<8x1xui16>) -> tensor<8x?xf32>
  %clauses = tweeze.gather_nd %table[%ids] batch_dims(1) out_of_bounds(zero)
      : (tensor<8x?xf32>, tensor<8x1xui16>) -> tensor<8xf32>
  %any_order = tweeze.gather_nd %table[%ids] out_of_bounds(wrap) batch_dims(1)
      : (tensor<8x?xf32>, tensor<8x1xui16>) -> tensor<?xf32>
  %defaults = tweeze.gather_nd %table[%ids] batch_dims(0) out_of_bounds(default)
      : (tensor<8x?xf32>, tensor<8x1xui16>) -> tensor<8x5xf32>
  return
}

// CHECK-LABEL: @substr
// CHECK: tweeze.substr %{{[^ ]*}}, %{{[^ ]*}}, %{{[^ ]*}} :
// CHECK: tweeze.substr {{.*}} unit(utf8) out_of_bounds(clamp) :
func.func @substr(%text: tensor<?x!tweeze.string>, %at: tensor<3x1xi32>) {
  %plain = tweeze.substr %text, %at, %at
      : (tensor<?x!tweeze.string>, tensor<3x1xi32>, tensor<3x1xi32>) -> tensor<3x?x!tweeze.string>
  %clauses = tweeze.substr %text, %at, %at unit(utf8) out_of_bounds(clamp)
      : (tensor<?x!tweeze.string>, tensor<3x1xi32>, tensor<3x1xi32>) -> tensor<3x?x!tweeze.string>
  return
}

// CHECK-LABEL: @storage
// CHECK: tweeze.from_offsets {{.*}} -> tensor<3x!tweeze.string>
// CHECK: tweeze.from_spans {{.*}} out_of_bounds(zero) : {{.*}} -> tensor<4x!tweeze.string>
// CHECK: tweeze.from_records %{{.*}} padding(nul) : (tensor<?xui8>) -> tensor<!tweeze.string>
// CHECK: tweeze.pack {{.*}} -> (tensor<5xi64>, tensor<?xi8>)
// CHECK: tweeze.to_spans {{.*}} -> (tensor<4xi32>, tensor<4xi32>, tensor<?xi8>)
func.func @storage(%offsets: tensor<4xi32>, %bytes: tensor<?xui8>) {
  %a = tweeze.from_offsets %offsets, %bytes : (tensor<4xi32>, tensor<?xui8>) -> tensor<3x!tweeze.string>
  %b = tweeze.from_spans %offsets, %offsets, %bytes out_of_bounds(zero)
      : (tensor<4xi32>, tensor<4xi32>, tensor<?xui8>) -> tensor<4x!tweeze.string>
  %c = tweeze.from_records %bytes padding(nul) : (tensor<?xui8>) -> tensor<!tweeze.string>
  %d:2 = tweeze.pack %b : (tensor<4x!tweeze.string>) -> (tensor<5xi64>, tensor<?xi8>)
  %e:3 = tweeze.to_spans %b : (tensor<4x!tweeze.string>) -> (tensor<4xi32>, tensor<4xi32>, tensor<?xi8>)
  return
}
