// DEFINE: %{run} = tweeze-run %s --entry

// RUN: %{run} scalar --input '[7, 8]' --input 1 | FileCheck %s --check-prefix=HOLDS
// HOLDS: 8
// RUN: not %{run} scalar --input '[7, 8]' --input 99999999999 2>&1 | FileCheck %s --check-prefix=SCALAR
// SCALAR: require.mlir:[[@LINE+5]]:3: {{.*}}require: 99999999999 is not below 2
func.func @scalar(%numbers: tensor<?xi32>, %at: index) -> i32 {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %numbers, %c0 : tensor<?xi32>
  %fits = arith.cmpi ult, %at, %size : index
  tweeze.require %fits, kind(out_of_range), "{values} is not below {bound}" values(%at) bound(%size) : i1
  %number = tensor.extract %numbers[%at] : tensor<?xi32>
  return %number : i32
}

// RUN: %{run} each --input '[[6, 7]]' --input '[[2, 7]]' | FileCheck %s --check-prefix=ALL
// ALL: {{\[}}[3, 1]]
// RUN: not %{run} each --input '[[6, 7], [8, 9]]' --input '[[2, 7], [0, 0]]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FIRST
// RUN: not %{run} each --input '[[6, 7], [8, 9]]' --input '[[2, 7], [0, 0]]' --device cuda-sim 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FIRST
// FIRST: require: divisor [1, 0] is 0
func.func @each(%x: tensor<?x?xi32>, %y: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %zeros = arith.subi %y, %y : tensor<?x?xi32>
  %nonzero = arith.cmpi ne, %y, %zeros : tensor<?x?xi32>
  tweeze.require %nonzero, kind(invalid_value), "divisor [{at}] is 0" : tensor<?x?xi1>
  %quotients = arith.divsi %x, %y : tensor<?x?xi32>
  return %quotients : tensor<?x?xi32>
}

// A field may be used twice, and other braces are text.
// RUN: not %{run} fields --input false --input 7 2>&1 | FileCheck %s --check-prefix=FIELDS
// FIELDS: require: 7 is not in {1, 2}, nor is -7 {
// RUN: tweeze-opt %s --convert-tweeze-to-linalg=on-error=assert | FileCheck %s --check-prefix=ASSERT
// ASSERT: require: ? is not in {1, 2}, nor is -? {"
func.func @fields(%holds: i1, %n: index) {
  tweeze.require %holds, kind(invalid_value), "{values} is not in {1, 2}, nor is -{values} {" values(%n) : i1
  return
}
