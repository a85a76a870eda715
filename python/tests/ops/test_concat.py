"""np.concatenate, against NumPy."""

import numpy as np
import pytest
import tweeze as tw
from checks import assert_as_unfused, assert_same

GRID = np.arange(12).reshape(3, 4)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.concatenate([x]),
        lambda x: np.concatenate([x, x[:0], x[::-1] * 2, GRID[:1]]),
        lambda x: np.concatenate((x, x[:, 1:] / 2, x > 3), axis=-1),
        lambda x: np.concatenate([x.astype("u1"), x.astype("i1")], None),
        lambda x: np.concatenate([x[0], [7, 8]], dtype="f4"),
        lambda x: np.concatenate([x.astype("u8")] * 9, 1).sum(1),
        lambda x: np.concatenate([x[x > 5], x[x < 2]]),
        lambda x: np.concatenate(x[None][0, :2].reshape(2, 2, 2)),
    ],
)
def test_numbers(function, device):
    assert_as_unfused(function, GRID, device=device)


def test_every_bit_of_a_narrow_float_is_kept(device):
    bits = np.arange(2**16, dtype=np.uint16)
    join = tw.jit(lambda x: np.concatenate([x, x]), device)
    assert_same(join(bits.view(np.float16)).view(np.uint16), np.tile(bits, 2))


@pytest.mark.parametrize("axis", [0, 1])
def test_strings(axis, device):
    join = tw.jit(
        lambda x, y: np.concatenate([x, tw.substr(y, 0, 70), x], axis), device
    )
    rng = np.random.default_rng(axis)
    for rows in 0, 1, 17, 1100:
        texts = ["é" * n + str(n) for n in rng.integers(20, size=rows * 4)]
        x, y = np.array(texts, object).reshape(2, rows, 2)
        expected = tw.Strings(np.concatenate([x, y, x], axis))
        assert_same(join(tw.Strings(x), tw.Strings(y)), expected)


def test_strings_of_one_tensor_share_its_bytes():
    words = tw.Strings(["ab", "", "c"])
    joined = tw.jit(lambda x: np.concatenate([x[::-1], tw.substr(x, 0, 1)]))(words)
    assert joined.tolist() == ["c", "", "ab", "a", "", "c"]
    assert np.shares_memory(joined._spans.data, words._spans.data)


def test_text_beside_bytes_is_bytes():
    assert tw.jit(lambda x: np.concatenate([x, [b"\xff"]]))(["a"]).tolist() == [
        b"a",
        b"\xff",
    ]


@pytest.mark.parametrize(
    ("other", "axis", "message"),
    [
        (GRID[:2], 1, r"input 1 has shape \[2, 4\], but expected \[3, 4\]"),
        (GRID[:1], 1, "input 1 has shape"),
        (GRID[:, :1], 0, r"input 1 has shape \[\?, 1\], but expected \[\?, 4\]"),
        (GRID[0], 1, "input 1 has shape"),
        (GRID, 2, "axis 2 is out of bounds"),
        ([["a"] * 4], 0, "strings and numbers"),
    ],
)
def test_what_does_not_fit(other, axis, message, device):
    with pytest.raises(ValueError, match=message):
        tw.jit(lambda x, y: np.concatenate([x, y], axis), device)(GRID, other)
