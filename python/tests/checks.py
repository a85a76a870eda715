"""Comparisons that the tests of tw.jit share."""

import numpy as np
import tweeze as tw


def assert_same(found, expected, where="result"):
    """Compares types, shapes and values, with the signs of zeros."""
    if isinstance(expected, list | tuple):
        assert (type(found), len(found)) == (type(expected), len(expected))
        for i, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, f"{where}[{i}]")
    elif isinstance(expected, tw.Strings):
        assert (found.shape, found.is_text) == (expected.shape, expected.is_text), where
        assert found.as_bytes().tolist() == expected.as_bytes().tolist(), where
    else:
        expected = np.asarray(expected)
        np.testing.assert_array_equal(found, expected, where, strict=True)
        if expected.dtype.kind == "f":
            zeros = expected == 0
            assert (np.signbit(found) == np.signbit(expected))[zeros].all(), where


def assert_as_unfused(function, *arguments, device=None):
    with np.errstate(all="ignore"):
        expected = function(*arguments)
    assert_same(tw.jit(function, device)(*arguments), expected)
