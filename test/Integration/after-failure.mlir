// Nothing reads through what a failed op leaves behind. Guard pages would catch
// a read that strays, and glibc fills fresh memory with negative numbers.

// DEFINE: %{entry} =
// DEFINE: %{inputs} =
// DEFINE: %{check} = FileCheck %s --check-prefix=%{entry}
// DEFINE: %{run} = tweeze-run %s --entry %{entry} --input %{inputs}
// DEFINE: %{fail} = env MALLOC_PERTURB_=90 not %{run} 2>&1 | %{check} \
// DEFINE:   && env TWEEZE_INTERNAL_GUARD=back not %{run} 2>&1 | %{check} \
// DEFINE:   && not %{run} --device cuda-sim 2>&1 | %{check}

!words = tensor<?x!tweeze.string>
!two = tensor<2x!tweeze.string>

// The spans that a failed branch gives are not spans of its bytes.
// REDEFINE: %{entry} = spans
// REDEFINE: %{inputs} = '["1"]' '[[0]]' true
// RUN: %{fail}
// spans: gather_nd: the result has shape [1], but its type needs [2]
func.func @spans(%words: !words, %ids: tensor<?x1xi64>, %flag: i1) -> tensor<2xi64> {
  %picked = scf.if %flag -> !two {
    %0 = tweeze.gather_nd %words[%ids] : (!words, tensor<?x1xi64>) -> !two
    scf.yield %0 : !two
  } else {
    %0 = tweeze.constant dense<["1", "2"]> : !two
    scf.yield %0 : !two
  }
  %numbers = tweeze.to_number %picked : (!two) -> tensor<2xi64>
  return %numbers : tensor<2xi64>
}

func.func private @find(%table: tensor<?xindex>, %id: tensor<1xi64>) -> index attributes {no_inline} {
  %0 = tweeze.gather_nd %table[%id] out_of_bounds(error) : (tensor<?xindex>, tensor<1xi64>) -> tensor<index>
  %1 = tensor.extract %0[] : tensor<index>
  return %1 : index
}

// The scalar that a failed call gives is no offset.
// REDEFINE: %{entry} = offset
// REDEFINE: %{inputs} = '[1000000000000]' '[5]'
// RUN: %{fail}
// offset: gather_nd: indices = [5] is outside params shape [1]
func.func @offset(%table: tensor<?xindex>, %id: tensor<1xi64>) -> tensor<1xindex> {
  %found = call @find(%table, %id) : (tensor<?xindex>, tensor<1xi64>) -> index
  %base = arith.constant 1000000000000 : index
  %offset = arith.subi %found, %base : index
  %slice = tensor.extract_slice %table[%offset] [1] [1] : tensor<?xindex> to tensor<1xindex>
  return %slice : tensor<1xindex>
}

// A failed gather gives the empty string, which has fewer bytes than any word.
// REDEFINE: %{entry} = packed
// REDEFINE: %{inputs} = '["abc"]' '[[5]]'
// RUN: %{fail}
// packed: gather_nd: indices[0] = [5] is outside params shape [1]
func.func @packed(%words: !words, %ids: tensor<?x1xi64>) -> tensor<2xi8> {
  %picked = tweeze.gather_nd %words[%ids] out_of_bounds(error) : (!words, tensor<?x1xi64>) -> !words
  %offsets, %bytes = tweeze.pack %picked : (!words) -> (tensor<?xi64>, tensor<?xi8>)
  %slice = tensor.extract_slice %bytes[1] [2] [1] : tensor<?xi8> to tensor<2xi8>
  return %slice : tensor<2xi8>
}
