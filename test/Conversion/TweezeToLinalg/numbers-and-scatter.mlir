// RUN: tweeze-opt %s --convert-tweeze-to-linalg \
// RUN:   | FileCheck %s --check-prefixes=CHECK,CPU --implicit-check-not='= tweeze.' --implicit-check-not=vector. --implicit-check-not=func.call
// RUN: tweeze-opt %s --convert-tweeze-to-linalg=target=gpu | FileCheck %s --check-prefixes=CHECK,GPU

!Strings = tensor<?x!tweeze.string>

// CHECK-LABEL: @floats_call_nothing
// CHECK: arith.constant dense<{{.*}}> : tensor<653xi64>
// CHECK: arith.bitcast %{{.*}} : i64 to f64
func.func private @floats_call_nothing(%s: !Strings) -> tensor<?xf64> {
  %0 = tweeze.to_number %s : (!Strings) -> tensor<?xf64>
  return %0 : tensor<?xf64>
}

// CHECK-LABEL: @table_is_built_outside_the_loop
// CHECK: scf.for {{.*}} -> (tensor<?x2xi64>)
// CHECK: tensor.insert
// CHECK: scf.for {{.*}} -> (tensor<?xi64>
// CHECK-NOT: tensor.insert
func.func private @table_is_built_outside_the_loop(%s: !Strings, %keys: !Strings, %n: index, %start: tensor<?xi64>)
    -> tensor<?xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%partial = %start) -> tensor<?xi64> {
    %ids = tweeze.lookup %s, %keys : (!Strings, !Strings) -> tensor<?xi64>
    %next = arith.addi %partial, %ids : tensor<?xi64>
    scf.yield %next : tensor<?xi64>
  }
  return %sum : tensor<?xi64>
}

// CHECK-LABEL: @scatter_nd
// CPU: scf.forall
// CPU: arith.addf
// CPU: tensor.parallel_insert_slice
// GPU: scf.parallel
// GPU: memref.atomic_rmw addf
func.func @scatter_nd(%ids: tensor<?x1xi32>, %rows: tensor<?x64xf32>, %shape: tensor<2xi64>) -> tensor<?x64xf32> {
  %0 = tweeze.scatter_nd %ids, %rows, %shape
      : (tensor<?x1xi32>, tensor<?x64xf32>, tensor<2xi64>) -> tensor<?x64xf32>
  return %0 : tensor<?x64xf32>
}
