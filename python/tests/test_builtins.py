"""Compiled code finds the functions that LLVM calls for what a CPU lacks."""


def test_arithmetic_that_needs_the_compilers_library(run_python):
    printed = run_python('''
        import tweeze as tw
        module = tw.compile("""
          func.func @f(%x: tensor<f64>, %n: tensor<i32>) -> tensor<f16> {
            %power = math.fpowi %x, %n : tensor<f64>, tensor<i32>
            %half = arith.truncf %power : tensor<f64> to tensor<f16>
            return %half : tensor<f16>
          }""")
        print(module.f(1.5, 3))
    ''')
    assert printed == "3.375"
