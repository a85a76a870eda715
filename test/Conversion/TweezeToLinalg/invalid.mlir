// RUN: tweeze-opt %s --convert-tweeze-to-linalg --split-input-file --verify-diagnostics

func.func @other_op(%a: tensor<2x!tweeze.string>) {
  // expected-error @+1 {{'tensor.concat' op cannot be lowered on strings}}
  %0 = tensor.concat dim(0) %a, %a : (tensor<2x!tweeze.string>, tensor<2x!tweeze.string>) -> tensor<4x!tweeze.string>
  return
}

// -----

func.func @elementwise_select(%which: tensor<2xi1>, %a: tensor<2x!tweeze.string>) {
  // expected-error @+1 {{'arith.select' op cannot be lowered on strings unless its condition is a scalar}}
  %0 = arith.select %which, %a, %a : tensor<2xi1>, tensor<2x!tweeze.string>
  return
}

// -----

// expected-error @+1 {{uses the type '!tweeze.string', but strings must be in a plain ranked tensor}}
func.func private @scalar(!tweeze.string)

// -----

func.func @parallel(%table: tensor<?xi32>, %id: tensor<1xi32>) {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{an op that can fail is inside 'scf.forall', which cannot be stopped}}
    %0 = tweeze.gather_nd %table[%id] : (tensor<?xi32>, tensor<1xi32>) -> tensor<i32>
  }
  return
}

// -----

func.func @blocks(%table: tensor<?xi32>, %id: tensor<1xi32>) {
  // expected-error @+1 {{an op that can fail is in a region with several blocks; run --lift-cf-to-scf first}}
  %0 = tweeze.gather_nd %table[%id] : (tensor<?xi32>, tensor<1xi32>) -> tensor<i32>
  cf.br ^next
^next:
  return
}

// -----

func.func @address() {
  // expected-error @+1 {{takes the address of a function, whose signature changes with on-error=status}}
  %0 = func.constant @address : () -> ()
  return
}

// -----

// expected-error @+1 {{already returns a status, but the module has more ops that can fail}}
func.func private @converted() -> (tensor<3xi64> {tweeze.status})

func.func @new(%table: tensor<?xi32>, %id: tensor<1xi32>) {
  %0 = tweeze.gather_nd %table[%id] : (tensor<?xi32>, tensor<1xi32>) -> tensor<i32>
  return
}

// -----

func.func @internal() {
  // expected-error @+1 {{'tweeze.internal.guard' op is private to the lowering}}
  tweeze.internal.guard
  return
}
