// A result that cannot exist is refused at once, within caps on memory and time.

// DEFINE: %{fail} = not %capped tweeze-run %s --input '[7]'
// RUN: %{fail} 1000000000 2>&1 | FileCheck %s --check-prefix=NO-ROOM
// RUN: %{fail} 1000000000 --device cuda-sim 2>&1 | FileCheck %s --check-prefix=NO-ROOM
// NO-ROOM: error: cannot allocate 8000000000000000000 bytes
// RUN: %{fail} 4294967296 2>&1 | FileCheck %s --check-prefix=OVERFLOWS
// OVERFLOWS: error: a tensor's size in bytes overflows 64 bits

func.func @f(%table: tensor<?xi64>, %n: index) -> tensor<?x?xi64> {
  %zero = arith.constant 0 : i32
  %ids = tensor.splat %zero[%n, %n] : tensor<?x?x1xi32>
  %picked = tweeze.gather_nd %table[%ids] out_of_bounds(error)
      : (tensor<?xi64>, tensor<?x?x1xi32>) -> tensor<?x?xi64>
  return %picked : tensor<?x?xi64>
}
