// RUN: tweeze-opt %s --split-input-file --verify-diagnostics

func.func @g1_scalar_params(%params: tensor<f32>, %indices: tensor<0xi32>) {
  // expected-error @+1 {{'tweeze.gather_nd' op params has rank 0, but expected at least 1}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<f32>, tensor<0xi32>) -> tensor<f32>
  return
}

// -----

func.func @g1_scalar_indices(%params: tensor<2xf32>, %indices: tensor<i32>) {
  // expected-error @+1 {{indices has rank 0, but expected at least 1}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<2xf32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @g1_negative_batch(%params: tensor<2x3xf32>, %indices: tensor<2x1xi32>) {
  // expected-error @+1 {{batch_dims is -1, but expected 0 to 1 for params of rank 2 and indices of rank 2}}
  %0 = tweeze.gather_nd %params[%indices] batch_dims(-1) : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @g1_large_batch(%params: tensor<2x3x4xf32>, %indices: tensor<2x1xi32>) {
  // expected-error @+1 {{batch_dims is 2, but expected 0 to 1}}
  %0 = tweeze.gather_nd %params[%indices] batch_dims(2) : (tensor<2x3x4xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @g1_deep(%params: tensor<2x3xf32>, %indices: tensor<2x2xi32>) {
  // expected-error @+1 {{the last extent of indices is 2, but expected at most 1 for params of rank 2 and batch_dims 1}}
  %0 = tweeze.gather_nd %params[%indices] batch_dims(1) : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @g2_batch(%params: tensor<2x3x4xf32>, %indices: tensor<3x2x1xi32>) {
  // expected-error @+1 {{the batch of indices has shape [3, 2], but expected [2, 3] as in params}}
  %0 = tweeze.gather_nd %params[%indices] batch_dims(2) : (tensor<2x3x4xf32>, tensor<3x2x1xi32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @g2_no_stretch(%params: tensor<2x3xf32>, %indices: tensor<1x1xi32>) {
  // expected-error @+1 {{the batch of indices has shape [1], but expected [2] as in params}}
  %0 = tweeze.gather_nd %params[%indices] batch_dims(1) : (tensor<2x3xf32>, tensor<1x1xi32>) -> tensor<1xf32>
  return
}

// -----

func.func @g3_shape(%params: tensor<2x3xf32>, %indices: tensor<?x1xi32>) {
  // expected-error @+1 {{result has shape [?, 4], but expected [?, 3]}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<2x3xf32>, tensor<?x1xi32>) -> tensor<?x4xf32>
  return
}

// -----

func.func @g3_element(%params: tensor<2xf32>, %indices: tensor<1xi32>) {
  // expected-error @+1 {{result has element type 'f64', but expected 'f32'}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<2xf32>, tensor<1xi32>) -> tensor<f64>
  return
}

// -----

func.func @g4_element(%params: tensor<2xsi8>, %indices: tensor<1xi32>) {
  // expected-error @+1 {{operand #0 must be ranked tensor of}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<2xsi8>, tensor<1xi32>) -> tensor<si8>
  return
}

// -----

func.func @g4_unranked(%params: tensor<*xf32>, %indices: tensor<1xi32>) {
  // expected-error @+1 {{operand #0 must be ranked tensor of}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<*xf32>, tensor<1xi32>) -> tensor<f32>
  return
}

// -----

func.func @g4_index(%params: tensor<2xf32>, %indices: tensor<1xi1>) {
  // expected-error @+1 {{operand #1 must be ranked tensor of}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<2xf32>, tensor<1xi1>) -> tensor<f32>
  return
}

// -----

func.func @g5_rank(%params: tensor<2x3xf32>, %indices: tensor<5x?xi32>) {
  // expected-error @+1 {{the slices have rank 4, but expected 1 to 3}}
  %0 = tweeze.gather_nd %params[%indices] : (tensor<2x3xf32>, tensor<5x?xi32>) -> tensor<5x2x3x1xf32>
  return
}
