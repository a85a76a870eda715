// RUN: rm -f %t.ptx %t.cubin
// RUN: env CUDA_HOME=%t.missing tweeze-compile %s --emit=ptx | FileCheck %s --check-prefix=PTX
// PTX: .target sm_75
// PTX: .entry

// RUN: %if cuda-toolkit %{ tweeze-compile %s --emit=cubin --chip=sm_90 -o %t.cubin %}
// RUN: %if cuda-toolkit %{ llvm-readelf --file-header --symbols %t.cubin | FileCheck %s --check-prefix=CUBIN %}
// CUBIN: Machine: NVIDIA CUDA
// CUBIN: FUNC GLOBAL {{.*}} tweeze_pick

// RUN: not tweeze-compile %s --emit=ptx --chip=sm_9 -o %t.ptx 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: not test -e %t.ptx
// CHIP: error: unknown chip 'sm_9'

// RUN: not env PATH= CUDA_HOME= CUDA_PATH= %build_dir/bin/tweeze-compile %s --emit=cubin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TOOLKIT
// TOOLKIT: error: --emit=cubin needs the CUDA toolkit's ptxas

// RUN: echo 'func.func @' | not tweeze-compile - --emit=ptx 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: <stdin>:1:{{[0-9]+}}: error:

// RUN: not tweeze-compile %t.absent --emit=ptx 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: .absent': No such file

func.func @pick(%table: tensor<?xf32>, %ids: tensor<?x1xi64>) -> tensor<?xf32> {
  %0 = tweeze.gather_nd %table[%ids] : (tensor<?xf32>, tensor<?x1xi64>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
