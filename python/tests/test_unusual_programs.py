"""Valid programs that upstream's passes, or Tweeze's, need help with."""

import numpy as np
import tweeze as tw


def run(source, device, *arguments):
    return tw.compile(source, device).f(*arguments)


def test_scatter_into_rows_known_to_be_empty(device):
    source = """
    func.func @f(%i: tensor<1x1xi32>, %u: tensor<1x0xi64>) -> tensor<2x0xi64> {
      %shape = arith.constant dense<[2, 0]> : tensor<2xindex>
      %0 = tweeze.scatter_nd %i, %u, %shape
          : (tensor<1x1xi32>, tensor<1x0xi64>, tensor<2xindex>) -> tensor<2x0xi64>
      return %0 : tensor<2x0xi64>
    }"""
    assert run(source, device, [[1]], np.zeros((1, 0), np.int64)).shape == (2, 0)


def test_a_dynamic_extent_is_joined_with_a_zero(device):
    source = """
    func.func @f(%x: tensor<?x0x3xi8>) -> tensor<?x3xi8> {
      %0 = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x0x3xi8> into tensor<?x3xi8>
      return %0 : tensor<?x3xi8>
    }"""
    assert run(source, device, np.zeros((5, 0, 3), np.int8)).shape == (0, 3)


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
