"""A call of a kind that has been seen runs no Python, and nothing else shows that."""

import gc
import weakref

import numpy as np
import pytest
import tweeze as tw
from checks import assert_same, call_again

WORDS = tw.Strings(["12", "345", "67"])
KEYS = tw.Vocabulary(["67", "12"])
IDS = np.array([[2], [0]])


@pytest.mark.parametrize(
    ("function", "arguments", "keywords", "expected"),
    [
        (tw.gather_nd, (WORDS, IDS), {}, ["67", "12"]),
        (tw.substr, (WORDS, 1, 1), {}, ["2", "4", "7"]),
        (tw.substr, (WORDS, np.int32(1), np.uint8(1), "utf8"), {}, ["2", "4", "7"]),
        (tw.substr, (WORDS, np.arange(3), np.ones(3, int)), {}, ["1", "4", ""]),
        (tw.length, (WORDS,), {"unit": "utf8", "name": "any"}, [2, 3, 2]),
        (tw.equal, (WORDS, WORDS[::-1]), {}, [False, True, False]),
        (tw.to_number, (WORDS, np.int8, 9), {}, [12, 9, 67]),
        (tw.decode_raw, (WORDS[:1], "u1"), {}, [[49, 50]]),
        (tw.lookup, (WORDS, KEYS), {"default": 5}, [1, 5, 0]),
        (tw.scatter_nd, (IDS, np.array([4, 5]), [3]), {}, [5, 0, 4]),
        (tw.jit(lambda x, y: x["a"][0] + y), ({"a": (IDS,)},), {"y": 1}, [[3], [1]]),
    ],
)
def test_every_op_has_a_plan(function, arguments, keywords, expected):
    result, ran_python = call_again(function, *arguments, **keywords)
    assert (result.tolist(), ran_python) == (expected, False)


@pytest.mark.parametrize(
    "values",
    [
        [True, 1, 1.0, 1j, np.int8(-1), np.uint8(255), np.float16(0.5), np.True_],
        [2**63 - 1, -(2**63), np.uint64(2**64 - 1), np.complex64(1 + 2j), -0.0],
    ],
)
def test_each_type_of_number_arrives_whole(values, device):
    same = tw.jit(lambda x: x, device)
    for value in values * 2:
        assert_same(same(value), value)


def test_an_integer_beyond_64_bits_is_not_wrapped():
    add = tw.jit(lambda x, n: x + n)
    assert add(np.uint64([1]), 1) == 2
    assert add(np.uint64([1]), 2**63) == 2**63 + 1
    with pytest.raises(OverflowError):
        add(np.uint64([1]), 2**64)
    assert tw.substr(WORDS, 1, 1).tolist() == ["2", "4", "7"]
    assert tw.substr(WORDS, 1, 2**64 + 1).tolist() == ["2", "45", "7"]


def test_an_option_that_changes_in_place_is_read_again():
    default = np.array(1)
    assert tw.lookup(WORDS, KEYS, default)[1] == 1
    default += 1
    assert tw.lookup(WORDS, KEYS, default)[1] == 2


def test_keywords_in_any_order():
    for _ in range(2):
        cut = tw.substr(len=np.ones(3, int), pos=np.arange(3), input=WORDS)
        assert cut.tolist() == ["1", "4", ""]
        assert tw.gather_nd(indices=IDS, params=np.float32([1, 2, 3])).tolist() == [
            3,
            1,
        ]


def test_positions_that_stretch_after_those_that_do_not():
    for pos in [[1, 1, 1], [1], [1, 1, 1]]:
        assert tw.substr(WORDS, np.array(pos), np.array(pos)).tolist() == [
            "2",
            "4",
            "7",
        ]
    with pytest.raises(ValueError, match=r"shape \[2\].* broadcast.* \[3\]"):
        tw.substr(WORDS, np.ones(2, int), np.ones(2, int))


def test_a_pending_cut_keeps_its_own_position():
    pos = np.array(1)
    cut = tw.substr(WORDS, pos, pos)
    pos += 1
    assert cut.tolist() == ["2", "4", "7"]


def test_strides_of_unit_extents_do_not_matter():
    flatten = tw.jit(lambda x: x.reshape(-1))
    for strides in [(24, 8), (0, 8), (-800, 8)]:
        row = np.lib.stride_tricks.as_strided(np.arange(3), (1, 3), strides)
        assert flatten(row).tolist() == [0, 1, 2]


def test_a_captured_array_that_needs_converting_is_read_in_each_call():
    table = np.array([1, 2], ">i4")
    add = tw.jit(lambda x: x + table)
    assert add(1).tolist() == [2, 3]
    table += 1
    assert add(1).tolist() == [3, 4]


def test_a_plan_keeps_no_argument_alive():
    keys = tw.Vocabulary(["a"])
    tw.lookup(WORDS, keys)
    watched = weakref.ref(keys)
    del keys
    assert watched() is None


def test_a_function_that_its_plans_refer_to_is_collected():
    class Options:
        pass

    options = Options()
    options.function = tw.jit(lambda x, options: x, static_argnames="options")
    options.function(1, options)
    watched = weakref.ref(options.function)
    del options
    gc.collect()
    assert watched() is None
