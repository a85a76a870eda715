// Frozen: the public ops that version 2 added. Never edit this file, or its
// bytecode; add new ones beside them.

!words = tensor<?x!tweeze.string>

func.func @arrays(%words: !words, %mask: tensor<?xi1>) -> (!words, tensor<?x1xi64>) {
  %end = tweeze.constant dense<"."> : tensor<1x!tweeze.string>
  %joined = tweeze.concat %words, %end axis(0) : (!words, tensor<1x!tweeze.string>) -> !words
  %found = tweeze.nonzero %mask : (tensor<?xi1>) -> tensor<?x1xi64>
  return %joined, %found : !words, tensor<?x1xi64>
}
