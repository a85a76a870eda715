// RUN: tweeze-opt %s --tweeze-import=strict --verify-diagnostics

%0 = "tf.Identity"(%1) : (tensor<2xi8>) -> tensor<2xi8>
// expected-error @+1 {{cannot be imported: it uses its own result}}
%1 = "tf.Identity"(%0) : (tensor<2xi8>) -> tensor<2xi8>
