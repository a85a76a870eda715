// Strings pass through functions and control flow, and a failure stops them.

// DEFINE: %{run} = tweeze-run %s --entry
// DEFINE: %{fail} = not tweeze-run %s --entry

!words = tensor<?x!tweeze.string>

func.func private @drop_first(%words: !words) -> !words {
  %one = arith.constant dense<1> : tensor<i32>
  %rest = arith.constant dense<-1> : tensor<i32>
  %cut = tweeze.substr %words, %one, %rest unit(utf8)
      : (!words, tensor<i32>, tensor<i32>) -> !words
  return %cut : !words
}

// RUN: %{run} for --input '["añob", "xyzw"]' --input 2 | FileCheck %s --check-prefix=FOR
// FOR: ["ob", "zw"]
// RUN: %{run} for --input '["añob", "xyzw"]' --input 0 | FileCheck %s --check-prefix=NEVER
// NEVER: ["añob", "xyzw"]

// This would take centuries if the loop went on after the failure.
// RUN: %{fail} for --input '["abc", "x"]' --input 9000000000000000000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STOPS
// STOPS: control-flow.mlir:11:10: substr: pos 1 is outside [0, 0], the range in characters of string [1]
func.func @for(%words: !words, %count: index) -> !words {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c0 to %count step %c1 iter_args(%left = %words) -> !words {
    %next = func.call @drop_first(%left) : (!words) -> !words
    scf.yield %next : !words
  }
  return %result : !words
}

// RUN: %{run} swap --input '["a", "b"]' --input '["xyz"]' --input 3 \
// RUN:   | FileCheck %s --check-prefix=SWAP
// SWAP: ["xyz"]
// SWAP: ["a", "b"]
func.func @swap(%a: !words, %b: !words, %count: index) -> (!words, !words) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x, %y = scf.for %i = %c0 to %count step %c1 iter_args(%p = %a, %q = %b)
      -> (!words, !words) {
    scf.yield %q, %p : !words, !words
  }
  return %x, %y : !words, !words
}

// Follows a linked list until it reaches 0, and counts the steps.
// RUN: %{run} while --input '[0, 3, 0, 2]' --input '[1]' | FileCheck %s --check-prefix=WHILE
// WHILE: 3
// RUN: %{fail} while --input '[0, 3, 0, 9]' --input '[1]' 2>&1 | FileCheck %s --check-prefix=LOST
// LOST: gather_nd: indices = [9] is outside params shape [4]
func.func @while(%next: tensor<?xi64>, %start: tensor<1xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end, %steps = scf.while (%at = %start, %n = %zero)
      : (tensor<1xi64>, i64) -> (tensor<1xi64>, i64) {
    %here = tensor.extract %at[%c0] : tensor<1xi64>
    %more = arith.cmpi ne, %here, %zero : i64
    scf.condition(%more) %at, %n : tensor<1xi64>, i64
  } do {
  ^bb0(%at: tensor<1xi64>, %n: i64):
    %link = tweeze.gather_nd %next[%at] : (tensor<?xi64>, tensor<1xi64>) -> tensor<i64>
    %tuple = tensor.expand_shape %link [] output_shape [1] : tensor<i64> into tensor<1xi64>
    %m = arith.addi %n, %one : i64
    scf.yield %tuple, %m : tensor<1xi64>, i64
  }
  return %steps : i64
}

// RUN: %{run} if --input true --input '["ab"]' | FileCheck %s --check-prefix=THEN
// THEN: ["b"]
// RUN: %{run} if --input false --input '[""]' | FileCheck %s --check-prefix=ELSE
// ELSE: ["no", "", "way\u0000"]
func.func @if(%flag: i1, %words: !words) -> !words {
  %result = scf.if %flag -> !words {
    %cut = func.call @drop_first(%words) : (!words) -> !words
    scf.yield %cut : !words
  } else {
    %fixed = tweeze.constant dense<["no", "", "way\00"]> : tensor<3x!tweeze.string>
    %cast = tensor.cast %fixed : tensor<3x!tweeze.string> to !words
    scf.yield %cast : !words
  }
  return %result : !words
}

// RUN: %{run} select --input false --input '["a"]' --input '["b", "c"]' \
// RUN:   | FileCheck %s --check-prefix=SELECT
// SELECT: ["b", "c"]
func.func @select(%flag: i1, %a: !words, %b: !words) -> !words {
  %result = arith.select %flag, %a, %b : !words
  return %result : !words
}

// A recursive function cannot be inlined, so its status crosses real calls.
// RUN: %{run} recurse --input '["abcd"]' --input 3 | FileCheck %s --check-prefix=RECURSE
// RECURSE: ["d"]
// RUN: %{fail} recurse --input '["abcd"]' --input 9 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: substr: pos 1 is outside [0, 0]
func.func @recurse(%words: !words, %depth: i64) -> !words {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %done = arith.cmpi eq, %depth, %zero : i64
  %result = scf.if %done -> !words {
    scf.yield %words : !words
  } else {
    %cut = func.call @drop_first(%words) : (!words) -> !words
    %less = arith.subi %depth, %one : i64
    %rest = func.call @recurse(%cut, %less) : (!words, i64) -> !words
    scf.yield %rest : !words
  }
  return %result : !words
}

// RUN: %{run} blocks --input true --input '["ab"]' | FileCheck %s --check-prefix=THEN
func.func @blocks(%flag: i1, %words: !words) -> !words {
  cf.cond_br %flag, ^cut, ^done(%words : !words)
^cut:
  %cut = func.call @drop_first(%words) : (!words) -> !words
  cf.br ^done(%cut : !words)
^done(%result: !words):
  return %result : !words
}
