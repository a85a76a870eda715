"""Programs with extents of 0, which upstream's passes get wrong."""

import numpy as np
from checks import run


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


def test_scatter_into_no_rows_of_a_dynamic_width(device):
    source = """
    !result = tensor<1x0x?xi16>
    func.func @f(%i: tensor<2xi32>, %u: tensor<?xi16>, %s: tensor<3xi32>) -> !result {
      %0 = tweeze.scatter_nd %i, %u, %s out_of_bounds(zero)
          : (tensor<2xi32>, tensor<?xi16>, tensor<3xi32>) -> !result
      return %0 : !result
    }"""
    assert run(source, device, [0, 0], [1, 2], [1, 0, 2]).shape == (1, 0, 2)
