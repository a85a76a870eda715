// RUN: tweeze-opt %s --split-input-file --verify-diagnostics

func.func @input(%input: tensor<2xi8>, %pos: tensor<i32>, %len: tensor<i32>) {
  // expected-error @+1 {{operand #0 must be ranked tensor of string values}}
  %0 = tweeze.substr %input, %pos, %len
      : (tensor<2xi8>, tensor<i32>, tensor<i32>) -> tensor<2x!tweeze.string>
  return
}

// -----

func.func @s1_width(%input: tensor<2x!tweeze.string>, %pos: tensor<i16>, %len: tensor<i16>) {
  // expected-error @+1 {{operand #1 must be ranked tensor of 32-bit signless integer or 64-bit signless integer values}}
  %0 = tweeze.substr %input, %pos, %len
      : (tensor<2x!tweeze.string>, tensor<i16>, tensor<i16>) -> tensor<2x!tweeze.string>
  return
}

// -----

func.func @s1_type(%input: tensor<2x!tweeze.string>, %pos: tensor<i32>, %len: tensor<i64>) {
  // expected-error @+1 {{'tweeze.substr' op len has element type 'i64', but expected 'i32' as in pos}}
  %0 = tweeze.substr %input, %pos, %len
      : (tensor<2x!tweeze.string>, tensor<i32>, tensor<i64>) -> tensor<2x!tweeze.string>
  return
}

// -----

func.func @s1_shape(%input: tensor<2x!tweeze.string>, %pos: tensor<2xi32>, %len: tensor<1xi32>) {
  // expected-error @+1 {{len has shape [1], but expected [2] as in pos}}
  %0 = tweeze.substr %input, %pos, %len
      : (tensor<2x!tweeze.string>, tensor<2xi32>, tensor<1xi32>) -> tensor<2x!tweeze.string>
  return
}

// -----

func.func @s2_broadcast(%input: tensor<2x3x!tweeze.string>, %pos: tensor<2xi32>, %len: tensor<?xi32>) {
  // expected-error @+1 {{pos has shape [2], but expected one that broadcasts with input shape [2, 3]}}
  %0 = tweeze.substr %input, %pos, %len
      : (tensor<2x3x!tweeze.string>, tensor<2xi32>, tensor<?xi32>) -> tensor<2x3x!tweeze.string>
  return
}

// -----

func.func @s2_result(%input: tensor<2x1x!tweeze.string>, %pos: tensor<3xi32>, %len: tensor<3xi32>) {
  // expected-error @+1 {{result has shape [2, 1], but expected [2, 3]}}
  %0 = tweeze.substr %input, %pos, %len
      : (tensor<2x1x!tweeze.string>, tensor<3xi32>, tensor<3xi32>) -> tensor<2x1x!tweeze.string>
  return
}

// -----

func.func @s3_mode(%input: tensor<!tweeze.string>, %pos: tensor<i32>, %len: tensor<i32>) {
  // expected-error @+1 {{out_of_bounds is wrap, but expected error or clamp}}
  %0 = tweeze.substr %input, %pos, %len out_of_bounds(wrap)
      : (tensor<!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<!tweeze.string>
  return
}
