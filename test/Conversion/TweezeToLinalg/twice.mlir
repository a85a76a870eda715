// A second conversion changes nothing.

// RUN: tweeze-opt %s --convert-tweeze-to-linalg -o %t.once
// RUN: tweeze-opt %s --convert-tweeze-to-linalg --convert-tweeze-to-linalg | diff - %t.once

// RUN: tweeze-opt %s --convert-tweeze-to-linalg=on-error=assert -o %t.once
// RUN: tweeze-opt %s --convert-tweeze-to-linalg=on-error=assert --convert-tweeze-to-linalg=on-error=assert \
// RUN:   | diff - %t.once

func.func private @pick(%x: tensor<?x!tweeze.string>, %id: tensor<1xui8>) -> tensor<!tweeze.string> {
  %0 = tweeze.gather_nd %x[%id] : (tensor<?x!tweeze.string>, tensor<1xui8>) -> tensor<!tweeze.string>
  return %0 : tensor<!tweeze.string>
}

func.func @main(%x: tensor<?x!tweeze.string>, %id: tensor<1xui8>) -> tensor<!tweeze.string> {
  %0 = call @pick(%x, %id) : (tensor<?x!tweeze.string>, tensor<1xui8>) -> tensor<!tweeze.string>
  return %0 : tensor<!tweeze.string>
}
