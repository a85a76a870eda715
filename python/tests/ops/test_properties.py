"""Random calls agree with NumPy's indexing and Python's slicing."""

import itertools

import hypothesis.extra.numpy as arrays
import numpy as np
import pyarrow as pa
import pytest
import reference
import tweeze as tw
from hypothesis import given, settings
from hypothesis import strategies as st


def shapes(max_dims):
    return arrays.array_shapes(min_dims=0, max_dims=max_dims, min_side=0, max_side=3)


def outcome(call):
    try:
        result = call()
    except (tw.InvalidArgumentError, reference.OutOfBoundsError) as error:
        return "fails at", error.position
    return result if isinstance(result, list | str | bytes) else result.tolist()


@st.composite
def restrided(draw, array):
    """The same values, with the axes stored in any order and direction."""
    order = draw(st.permutations(range(array.ndim)))
    flip = np.s_[:: draw(st.sampled_from([1, -1]))]
    stored = array.transpose(order)[flip].copy()[flip]
    return stored.transpose(np.argsort(order))


# Most examples compile a kernel of their own.
@settings(max_examples=120)
@given(st.data(), st.sampled_from(["error", "zero", "clamp", "wrap"]))
def test_gather_nd(data, mode):
    batch, indexed, rest, tuples = (data.draw(shapes(2)) for _ in range(4))
    shape = batch + indexed + (rest if indexed + rest else (1,))
    dtype = data.draw(st.sampled_from(["u1", "f4", "c16", "O"]))
    params = np.arange(1, np.prod(shape, dtype=int) + 1).reshape(shape)
    params = (params.astype(str) if dtype == "O" else params).astype(dtype)
    elements = st.integers(0, 1) | st.integers(-4, 3)
    indices = data.draw(
        arrays.arrays("i8", (*batch, *tuples, len(indexed)), elements=elements)
    )
    params, indices = data.draw(restrided(params)), data.draw(restrided(indices))
    zero = "" if dtype == "O" else 0
    assert outcome(
        lambda: tw.gather_nd(params, indices, len(batch), out_of_bounds=mode)
    ) == outcome(lambda: reference.gather_nd(params, indices, len(batch), mode, zero))


@pytest.mark.parametrize(
    ("unit", "strings"),
    [("byte", st.binary(max_size=6)), ("utf8", st.text(max_size=6))],
    ids=["byte", "utf8"],
)
@given(st.data(), st.sampled_from(["error", "clamp"]))
def test_substr(unit, strings, data, mode):
    input_shape, pos_shape = data.draw(
        arrays.mutually_broadcastable_shapes(
            num_shapes=2, max_dims=2, min_side=0, max_side=3
        )
    ).input_shapes
    words = data.draw(arrays.arrays(object, input_shape, elements=strings))
    numbers = st.integers(-3, 3) | st.sampled_from([-(2**63), 2**63 - 1])
    pos, length = (
        data.draw(arrays.arrays("i8", pos_shape, elements=numbers)) for _ in "12"
    )
    assert outcome(
        lambda: tw.substr(words, pos, length, unit, out_of_bounds=mode)
    ) == outcome(lambda: reference.substr(words, pos, length, mode))


# The bytes at which UTF-8's rules change.
EDGES = [*b"\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5"]
FRAGMENTS = st.lists(st.sampled_from(EDGES), max_size=4).map(bytes)


@settings(max_examples=1000)
@given(
    st.lists(FRAGMENTS | st.text(max_size=3).map(str.encode), max_size=3),
    st.sampled_from([0, 1, 4094, 4096, 4097, 4098]),
)
def test_arrow_export_accepts_exactly_valid_utf8(fragments, lead):
    values = [b"x" * lead, *fragments]
    strings = tw.Strings(values).as_text()
    try:
        expected = [value.decode() for value in values]
    except UnicodeDecodeError:
        with pytest.raises(UnicodeDecodeError):
            pa.array(strings)
    else:
        assert pa.array(strings).to_pylist() == expected


@pytest.mark.parametrize("lead", EDGES)
def test_each_pair_of_edges_is_judged_inside_a_vector(lead):
    for second, rest in itertools.product(EDGES, [b"", b"\x80", b"\xbf\xbf"]):
        value = b"x" * 70 + bytes([lead, second]) + rest + b"x" * 300
        strings = tw.Strings([value]).as_text()
        if value.decode(errors="ignore").encode() == value:
            assert pa.array(strings).to_pylist() == [value.decode()]
        else:
            with pytest.raises(UnicodeDecodeError):
                pa.array(strings)
