// DEFINE: %{run} = tweeze-run %s --input '[1.5, 2.5]' '["a", "b"]' '[[1], [2], [-1]]'
// RUN: %{run} --device cuda-sim | FileCheck %s --check-prefix=GPU
// RUN: %if cuda-gpu %{ %{run} --device cuda | FileCheck %s --check-prefix=GPU %}
// RUN: not %{run} --device cpu 2>&1 | FileCheck %s --check-prefix=CPU

// GPU:      [2.5, 0.0, 0.0]
// GPU-NEXT: ["b", "", ""]
// CPU:      gather_nd: indices[1] = [2] is outside params shape [2]
func.func @f(%numbers: tensor<?xf32>, %words: tensor<?x!tweeze.string>, %ids: tensor<?x1xi32>)
    -> (tensor<?xf32>, tensor<?x!tweeze.string>) {
  %0 = tweeze.gather_nd %numbers[%ids] : (tensor<?xf32>, tensor<?x1xi32>) -> tensor<?xf32>
  %1 = tweeze.gather_nd %words[%ids]
      : (tensor<?x!tweeze.string>, tensor<?x1xi32>) -> tensor<?x!tweeze.string>
  return %0, %1 : tensor<?xf32>, tensor<?x!tweeze.string>
}
