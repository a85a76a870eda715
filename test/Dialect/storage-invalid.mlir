// RUN: tweeze-opt %s --split-input-file --verify-diagnostics

func.func @sparse() {
  // expected-error @+1 {{value is a builtin.sparse_elements, but expected a dense<...> attribute}}
  %0 = tweeze.constant sparse<[[0]], [1]> : tensor<2xi32>
  return
}

// -----

func.func @o1(%offsets: tensor<3xi32>, %bytes: tensor<?xi8>) {
  // expected-error @+1 {{result has shape [3], but expected [2]}}
  %0 = tweeze.from_offsets %offsets, %bytes : (tensor<3xi32>, tensor<?xi8>) -> tensor<3x!tweeze.string>
  return
}

// -----

func.func @n1(%begins: tensor<3xi32>, %ends: tensor<2xi32>, %bytes: tensor<?xi8>) {
  // expected-error @+1 {{ends has shape [2], but expected [3] as in begins}}
  %0 = tweeze.from_spans %begins, %ends, %bytes
      : (tensor<3xi32>, tensor<2xi32>, tensor<?xi8>) -> tensor<3x!tweeze.string>
  return
}

// -----

func.func @n2(%spans: tensor<3xi32>, %bytes: tensor<?xi8>) {
  // expected-error @+1 {{out_of_bounds is wrap, but expected error or zero}}
  %0 = tweeze.from_spans %spans, %spans, %bytes out_of_bounds(wrap)
      : (tensor<3xi32>, tensor<3xi32>, tensor<?xi8>) -> tensor<3x!tweeze.string>
  return
}

// -----

func.func @t1(%strings: tensor<2x!tweeze.string>) {
  // expected-error @+1 {{result has shape [3], but expected [2]}}
  %0:3 = tweeze.to_spans %strings : (tensor<2x!tweeze.string>) -> (tensor<3xi32>, tensor<3xi32>, tensor<?xi8>)
  return
}

// -----

func.func @t2(%strings: tensor<2x!tweeze.string>) {
  // expected-error @+1 {{bytes has shape [4], but expected [?]}}
  %0:3 = tweeze.to_spans %strings : (tensor<2x!tweeze.string>) -> (tensor<2xi32>, tensor<2xi32>, tensor<4xi8>)
  return
}

// -----

func.func @r1(%records: tensor<i8>) {
  // expected-error @+1 {{records has rank 0, but expected at least 1}}
  %0 = tweeze.from_records %records : (tensor<i8>) -> tensor<!tweeze.string>
  return
}

// -----

func.func @p1(%strings: tensor<2x3x!tweeze.string>) {
  // expected-error @+1 {{result has shape [6], but expected [7]}}
  %0:2 = tweeze.pack %strings : (tensor<2x3x!tweeze.string>) -> (tensor<6xi32>, tensor<?xi8>)
  return
}

// -----

func.func @p2(%strings: tensor<?x!tweeze.string>) {
  // expected-error @+1 {{bytes has shape [9], but expected [?]}}
  %0:2 = tweeze.pack %strings : (tensor<?x!tweeze.string>) -> (tensor<?xi32>, tensor<9xi8>)
  return
}

// -----

// expected-error @+1 {{argument #0 holds strings, but 'tweeze.strided' expects numbers}}
func.func private @strided(%strings: tensor<?x!tweeze.string> {tweeze.strided})

// -----

// expected-error @+1 {{argument #0 has the unknown attribute "tweeze.stride"}}
func.func private @misspelled(%numbers: tensor<?xf32> {tweeze.stride})
