// RUN: tweeze-opt %s --split-input-file --verify-diagnostics

func.func @j1_none() {
  // expected-error @+1 {{has no input, but expected at least one}}
  %0 = tweeze.concat axis(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @j1_type(%a: tensor<2xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{input 1 has element type 'i32', but expected 'f32'}}
  %0 = tweeze.concat %a, %b axis(0) : (tensor<2xf32>, tensor<2xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @j1_rank(%a: tensor<2x2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{input 1 has shape [2], but expected [2, ?]}}
  %0 = tweeze.concat %a, %b axis(1) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @j2(%a: tensor<2xf32>) {
  // expected-error @+1 {{axis is -1, but expected a dimension of rank 1}}
  %0 = tweeze.concat %a axis(-1) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @j3(%a: tensor<2x3xf32>, %b: tensor<2x1xf32>) {
  // expected-error @+1 {{input 1 has shape [2, 1], but expected [?, 3]}}
  %0 = tweeze.concat %a, %b axis(0) : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @j4(%a: tensor<2xf32>) {
  // expected-error @+1 {{result has shape [3], but expected [4]}}
  %0 = tweeze.concat %a, %a axis(0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @z1(%mask: tensor<2x2xi1>) {
  // expected-error @+1 {{result has shape [?, 1], but expected [?, 2]}}
  %0 = tweeze.nonzero %mask : (tensor<2x2xi1>) -> tensor<?x1xi64>
  return
}
