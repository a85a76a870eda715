// Attributes that would change a calling convention change nothing: Tweeze
// decides how its functions are called.

// DEFINE: %{run} = tweeze-run %s --input '[1, 2, 3]' '[[2], [0]]' --entry
// RUN: %{run} c_interface | FileCheck %s
// RUN: %{run} bare | FileCheck %s
// RUN: %{run} bare --device cuda-sim | FileCheck %s
// RUN: %{run} caller | FileCheck %s
// RUN: %{run} caller --device cuda-sim | FileCheck %s
// RUN: tweeze-compile %s --emit=llvm | not grep '_mlir_ciface\|byval\|naked\|ghccc'
// CHECK: [3.0, 1.0]

!table = tensor<3xf32>
!at = tensor<2x1xi64>
!picked = tensor<2xf32>

module attributes {llvm.data_layout = "E-p:32:32", llvm.target_triple = "s390x-linux",
                   llvm.module_asm = ["nonsense"]} {
  func.func @c_interface(%table: !table, %at: !at) -> !picked
      attributes {llvm.emit_c_interface} {
    %0 = tweeze.gather_nd %table[%at] : (!table, !at) -> !picked
    return %0 : !picked
  }

  func.func @bare(%table: !table {llvm.byval = i64}, %at: !at {llvm.inreg})
      -> (!picked {llvm.signext}) attributes {llvm.bareptr, llvm.readnone} {
    %0 = tweeze.gather_nd %table[%at] : (!table, !at) -> !picked
    return %0 : !picked
  }

  func.func private @callee(
      %table: !table {bufferization.buffer_layout = affine_map<(i) -> (2 * i)>},
      %at: !at) -> !picked
      attributes {no_inline, func.varargs = true, passthrough = ["naked"],
                  CConv = #llvm.cconv<cc_10>, llvm.linkage = #llvm.linkage<extern_weak>} {
    %0 = tweeze.gather_nd %table[%at] : (!table, !at) -> !picked
    return %0 : !picked
  }

  func.func @caller(%table: !table, %at: !at) -> !picked {
    %0 = call @callee(%table, %at) {llvm.bareptr, CConv = #llvm.cconv<fastcc>}
        : (!table, !at) -> !picked
    return %0 : !picked
  }
}
