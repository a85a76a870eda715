// A result type that states the number of rows is checked.

// RUN: tweeze-run %s --input '[[true, false], [true, false]]' | FileCheck %s
// RUN: tweeze-run %s --input '[[true, false], [true, false]]' --device cuda-sim | FileCheck %s
// CHECK{LITERAL}: [[0, 0], [1, 0]]

// RUN: not tweeze-run %s --input '[[true, true], [true, false]]' 2>&1 | FileCheck %s --check-prefix=MORE
// MORE: nonzero: the result has shape [3, 2], but its type needs [2, 2]

func.func @pair(%mask: tensor<?x?xi1>) -> tensor<2x2xi64> {
  %found = tweeze.nonzero %mask : (tensor<?x?xi1>) -> tensor<2x2xi64>
  return %found : tensor<2x2xi64>
}
