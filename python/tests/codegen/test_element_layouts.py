"""Elements that are narrow, or do not lie side by side."""

import ml_dtypes
import numpy as np
import pytest
import tweeze as tw
from checks import run


def test_the_bytes_of_strings_are_strided(device):
    source = """
    !s = tensor<?x!tweeze.string>
    func.func @f(%o: tensor<?xi64>, %b: tensor<?xui8> {tweeze.strided})
        -> (tensor<?xui8>, tensor<?xi32>, tensor<?xi64>) {
      %s = tweeze.from_offsets %o, %b : (tensor<?xi64>, tensor<?xui8>) -> !s
      %offsets, %bytes = tweeze.pack %s : (!s) -> (tensor<?xi32>, tensor<?xui8>)
      %numbers = tweeze.to_number %s : (!s) -> tensor<?xi32>
      %lengths = tweeze.length %s unit(utf8) : (!s) -> tensor<?xi64>
      return %bytes, %numbers, %lengths : tensor<?xui8>, tensor<?xi32>, tensor<?xi64>
    }"""
    data = np.frombuffer(b"1x2x3x4x" * 30, np.uint8)[::2]
    packed, numbers, lengths = run(source, device, np.arange(0, 121, 4), data)
    assert packed.tobytes() == b"1234" * 30
    assert (numbers.tolist(), lengths.tolist()) == ([1234] * 30, [4] * 30)


def test_the_simulator_reads_no_more_than_a_narrow_element(run_python, monkeypatch):
    monkeypatch.setenv("TWEEZE_INTERNAL_GUARD", "back")
    code = """
        import numpy as np, tweeze as tw
        total = tw.compile('''
          func.func @f(%x: tensor<3xi16>, %start: tensor<i16>) -> tensor<i16> {
            %0 = linalg.reduce { arith.minsi } ins(%x : tensor<3xi16>)
                outs(%start : tensor<i16>) dimensions = [0]
            return %0 : tensor<i16>
          }''', "cuda-sim").f
        print(total([5, 2, 7], 4))"""
    assert run_python(code) == "2"


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16])
@pytest.mark.parametrize("width", [17, 31, 49])
def test_odd_rows_of_narrow_floats(dtype, width):
    x = (np.arange(6 * width) % 11).reshape(2, 3, width).astype(dtype)
    doubled, summed = tw.jit(lambda x: (x + x, x.sum(axis=1)))(x)
    np.testing.assert_array_equal(doubled, x + x)
    np.testing.assert_array_equal(summed, x.sum(axis=1))
