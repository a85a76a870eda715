// RUN: tweeze-opt %s --tweeze-split-checks --transform-interpreter \
// RUN:   --canonicalize \
// RUN:   | sed -e "/transform.named_sequence @/,/^  }/d" -e "s/attributes {transform.*}//" > %t
// RUN: FileCheck %s < %t

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %ops = transform.structured.match attributes {tile, tweeze.checked} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:2 = transform.structured.fuse %ops tile_sizes [2, 2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %consumer = transform.structured.match ops {["linalg.add"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %sum, %loop = transform.structured.fuse %consumer tile_sizes [2] {use_forall}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }

  // The checks stay whole and in order, and both values fuse into one loop.
  // CHECK-LABEL: func.func @words
  // CHECK:         tweeze.gather_nd {{.*}}tweeze.check}
  // CHECK:         tweeze.substr {{.*}}tweeze.check}
  // CHECK:         scf.for
  // CHECK:           scf.for
  // CHECK:             %[[TILE:.*]] = tweeze.gather_nd {{.*}}out_of_bounds(zero)
  // CHECK:             tweeze.substr %[[TILE]], {{.*}}out_of_bounds(clamp)
  // RUN: tweeze-run %t --entry words --input '["ant", "bee", "cicada"]' \
  // RUN:   --input '[[[2], [0], [1]], [[1], [1], [2]], [[0], [2], [0]]]' --input '[0, 1, 2]' \
  // RUN:   | FileCheck %s --check-prefix=WORDS
  // WORDS{LITERAL}: [["", "n", "e"], ["", "e", "ca"], ["", "i", "t"]]
  // Extents of 1 stretch, in either operand.
  // RUN: tweeze-run %t --entry words --input '["ant", "bee", "cicada"]' \
  // RUN:   --input '[[[2]], [[0]]]' --input '[1, 2, 3]' | FileCheck %s --check-prefix=STRETCH
  // STRETCH{LITERAL}: [["i", "ca", "ada"], ["n", "t", ""]]
  // RUN: not tweeze-run %t --entry words --input '["ant", "bee", "cicada"]' \
  // RUN:   --input '[[[2], [2], [0]], [[0], [0], [1]]]' --input '[4]' 2>&1 | FileCheck %s --check-prefix=POS
  // POS: substr: pos 4 is outside [-3, 3], the range in bytes of string [0, 2]
  func.func @words(%words: tensor<?x!tweeze.string>, %ids: tensor<?x?x1xi64>, %pos: tensor<?xi32>)
      -> tensor<?x?x!tweeze.string> {
    %picked = tweeze.gather_nd %words[%ids]
        : (tensor<?x!tweeze.string>, tensor<?x?x1xi64>) -> tensor<?x?x!tweeze.string>
    %cut = tweeze.substr %picked, %pos, %pos {tile}
        : (tensor<?x?x!tweeze.string>, tensor<?xi32>, tensor<?xi32>) -> tensor<?x?x!tweeze.string>
    return %cut : tensor<?x?x!tweeze.string>
  }

  // CHECK-LABEL: func.func @batch
  // CHECK:         scf.for
  // CHECK:           tweeze.gather_nd {{.*}}batch_dims(1) out_of_bounds(zero)
  // RUN: tweeze-run %t --entry batch --input '[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]], [[0, 0, 0], [1, 1, 1]]]' \
  // RUN:   --input '[[-1], [0], [-2]]' | FileCheck %s --check-prefix=BATCH
  // BATCH{LITERAL}: [[4, 5, 6], [7, 8, 9], [0, 0, 0]]
  // RUN: not tweeze-run %t --entry batch --input '[[[1]], [[2]], [[3]]]' \
  // RUN:   --input '[[0], [0], [-2]]' 2>&1 | FileCheck %s --check-prefix=INDEX
  // INDEX: gather_nd: indices[2] = [-2] is outside params shape [3, 1, 1]
  // RUN: not tweeze-run %t --entry batch --input '[[[1]]]' \
  // RUN:   --input '[[0], [0], [0]]' 2>&1 | FileCheck %s --check-prefix=SHAPE
  // SHAPE: the batch of indices has shape [3], but that of params has [1]
  func.func @batch(%table: tensor<?x?x?xi32>, %ids: tensor<?x1xi8>) -> tensor<?x?xi32> {
    %rows = tweeze.gather_nd %table[%ids] batch_dims(1) out_of_bounds(wrap) {tile}
        : (tensor<?x?x?xi32>, tensor<?x1xi8>) -> tensor<?x?xi32>
    return %rows : tensor<?x?xi32>
  }

  // CHECK-LABEL: func.func @doubled
  // CHECK:         scf.forall
  // CHECK:           %[[TILE:.*]] = tweeze.gather_nd {{.*}}out_of_bounds(zero)
  // CHECK:           linalg.add ins(%[[TILE]]
  // RUN: tweeze-run %t --entry doubled --input '[1, 2, 3]' \
  // RUN:   --input '[[200], [0], [1], [2], [0]]' | FileCheck %s --check-prefix=DOUBLED
  // DOUBLED: [6, 2, 4, 6, 2]
  func.func @doubled(%table: tensor<?xi32>, %ids: tensor<5x1xui8>) -> tensor<5xi32> {
    %picked = tweeze.gather_nd %table[%ids] out_of_bounds(clamp)
        : (tensor<?xi32>, tensor<5x1xui8>) -> tensor<5xi32>
    %empty = tensor.empty() : tensor<5xi32>
    %sum = linalg.add ins(%picked, %picked : tensor<5xi32>, tensor<5xi32>)
        outs(%empty : tensor<5xi32>) -> tensor<5xi32>
    return %sum : tensor<5xi32>
  }
}
