"""The Strings class, and the forms that it is made from."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tweeze as tw

WORDS = ["héllo", "", "longer than twelve bytes 🙂", "a\0b", "héllo"]
BYTES = [word.encode() for word in WORDS]
ARROW_TEXT = [pa.string(), pa.large_string(), pa.string_view()]
ARROW_BYTES = [pa.binary(), pa.large_binary(), pa.binary_view()]


class StreamOnly:
    def __init__(self, column):
        self.__arrow_c_stream__ = column.__arrow_c_stream__


def arrow_forms(values, type):
    array = pa.array(values, type)
    sliced = pa.array([*values[:3], *values, values[0]], type)[3:-1]
    chunked = pa.chunked_array([array[:1], array[:0], sliced[1:]])
    yield f"{type}", array
    yield f"{type}-sliced", sliced
    yield f"{type}-chunked", chunked
    yield f"{type}-stream", StreamOnly(pa.chunked_array([sliced]))
    keys = pa.array([0, *range(len(values))], pa.uint8())
    yield f"{type}-dictionary", pa.DictionaryArray.from_arrays(keys, sliced)[1:]


def text_forms(values):
    yield "tuple", tuple(values)
    yield "object", np.array(values, object)
    yield "object-reversed", np.array(values[::-1], object)[::-1]
    yield "StringDType", np.array(values, np.dtypes.StringDType(na_object=None))
    yield "pandas", pd.Series(values)
    yield "pandas-object", pd.Series(values, dtype=object)
    yield "pandas-python", pd.Series(values, dtype="string[python]")
    yield "pandas-array", pd.array(values, "string")
    yield "pandas-index", pd.Index(values)
    yield "pandas-category", pd.Series(values, dtype="category")
    yield "polars", pl.Series(values)
    yield "polars-categorical", pl.Series(values, dtype=pl.Categorical)
    for type in ARROW_TEXT:
        yield from arrow_forms(values, type)


def cases(forms, values):
    return [pytest.param(form, values, id=name) for name, form in forms]


RECORDS = [b"ab\0", b"\xff\0c", b"def", b"\0\0\0", b"ghi"]
FORMS = [
    *cases(text_forms(WORDS), WORDS),
    *cases([("U", np.array(WORDS)), ("U-swapped", np.array(WORDS, ">U30"))], WORDS),
    *cases([("Strings", tw.Strings(WORDS[::-1])[::-1])], WORDS),
    *cases([("S", np.array(BYTES)), ("S-step", np.repeat(BYTES, 2)[::2])], BYTES),
    *cases([("polars-binary", pl.Series(BYTES))], BYTES),
    *[case for type in ARROW_BYTES for case in cases(arrow_forms(BYTES, type), BYTES)],
    *cases(arrow_forms(RECORDS, pa.binary(3)), RECORDS),
]


@pytest.mark.parametrize(("form", "values"), FORMS)
def test_each_form_acts_as_a_list(form, values):
    assert tw.Strings(form).tolist() == values
    assert pa.array(tw.Strings(form)).to_pylist() == values
    assert tw.gather_nd(form, [[4], [2], [1]]).tolist() == [
        values[i] for i in (4, 2, 1)
    ]
    assert tw.substr(form, 0, 3).tolist() == tw.substr(values, 0, 3).tolist()


@pytest.mark.parametrize(
    ("form", "values"),
    [
        *cases(text_forms(["a", "b", "c", None, "e"]), "abc?e"),
        pytest.param(["a", "b", "c", float("nan")], "abc?", id="nan"),
        pytest.param(np.ma.masked_array([*"abcd"], [0, 0, 0, 1]), "abc?", id="masked"),
    ],
)
def test_nulls_raise_unless_filled(form, values):
    with pytest.raises(ValueError, match=r"row 3 is null.*fill_null"):
        tw.substr(form, 0, 1)
    with pytest.raises(ValueError, match="row 3 is null"):
        tw.gather_nd(form, [[0]])
    assert tw.Strings(form, fill_null="?").tolist() == list(values)


def test_a_column_of_nothing_but_nulls():
    assert tw.Strings(pa.nulls(2), fill_null="").tolist() == ["", ""]
    assert tw.Strings([np.nan], fill_null="x").tolist() == ["x"]
    assert tw.Strings([np.nan, None], fill_null="x").tolist() == ["x", "x"]


@pytest.mark.parametrize(
    "empty",
    [[], np.empty(0, "S1"), pa.array([], pa.string()), pa.chunked_array([], "string")],
    ids=["list", "S", "arrow", "no-chunks"],
)
def test_empty(empty):
    assert tw.substr(empty, 3, 1).tolist() == []
    assert pa.array(tw.substr(empty, 3, 1)).to_pylist() == []
    picked = tw.gather_nd(tw.Strings(empty), [[0]], out_of_bounds="zero")
    assert picked.as_text().tolist() == [""]


def test_lists_keep_trailing_nuls_and_mixed_lists_are_bytes():
    assert tw.Strings([["a\0"], ["\0"]]).tolist() == [["a\0"], ["\0"]]
    assert tw.Strings(["é", b"\xff"]).tolist() == [b"\xc3\xa9", b"\xff"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([["a", "b"], ["c"]], "must all have the same length"),
        ([["a", "b"], ["c", 4]], r"element \[1, 1\], in row 1, is 4"),
        ([["a", "b"], [None, "d"]], r"element \[1, 0\], in row 1, is null"),
        (["a", "\ud800"], r"surrogates not allowed, in element \[1\]"),
        ("\ud800", "surrogates not allowed$"),
    ],
)
def test_bad_values(values, message):
    with pytest.raises(ValueError, match=message):
        tw.Strings(values)


GRID = np.array([["a", "bb", "ccc"], ["dddd", "é", ""]], object)


@pytest.mark.parametrize(
    "key",
    [1, np.s_[:, ::-2], np.s_[None, ..., 0], ([1, 0], [0, 2]), GRID > "b", (0, 1, ...)],
    ids=repr,
)
def test_indexing_follows_numpy(key):
    picked = tw.Strings(GRID)[key]
    assert (picked.shape, picked.tolist()) == (GRID[key].shape, GRID[key].tolist())


def test_array_protocols():
    strings = tw.Strings(GRID)
    assert (len(strings), strings.ndim, strings.size) == (2, 2, 6)
    assert strings[1, -2] == "é"
    assert [list(row) for row in strings] == GRID.tolist()
    assert strings.reshape(3, -1).tolist() == GRID.reshape(3, 2).tolist()
    assert strings[:, ::2].reshape((4,)).tolist() == ["a", "ccc", "dddd", ""]
    assert strings.to_numpy().dtype == object
    assert np.asarray(strings, dtype=str).tolist() == GRID.tolist()
    with pytest.raises(IndexError):
        strings[2]
    with pytest.raises(TypeError, match="rank 0"):
        len(tw.Strings("a"))


def test_membership_is_equality_with_any_element():
    for strings in (tw.Strings(GRID), tw.Strings(GRID)[1], tw.Strings("é")):
        found = [value in strings for value in ("é", "é".encode(), "e", 1, None)]
        assert found == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("strings", "expected"),
    [
        (tw.Strings("é"), "Strings('é')"),
        (tw.Strings([[b"a"], [b"b"]]), "Strings([[b'a'],\n         [b'b']])"),
        (tw.Strings([]), "Strings([], shape=(0,))"),
        (tw.Strings([b"\xc3"]).as_text(), r"Strings([b'\xc3'])"),
        (tw.Strings(["🙂" * 61]), f"Strings(['{'🙂' * 60}'...])"),
        (
            tw.Strings(np.arange(2000).astype(str)),
            "Strings(['0', '1', '2', ..., '1997', '1998', '1999'], shape=(2000,))",
        ),
    ],
    ids=["scalar", "bytes", "empty", "invalid", "long", "many"],
)
def test_repr(strings, expected):
    assert repr(strings) == expected


@pytest.mark.parametrize(
    "read", [tw.Strings.tolist, tw.Strings.to_numpy, list, pa.array, lambda x: x[1]]
)
def test_a_split_character_is_named(read):
    cut = tw.substr(["ab", "é"], 0, 1)
    with pytest.raises(UnicodeDecodeError, match=r'element \[1\].*unit="UTF8_CHAR"'):
        read(cut)
    assert cut.as_bytes().tolist() == [b"a", b"\xc3"]


def test_pack_shares_nothing():
    records = np.array([b"abc", b"de"])
    packed = tw.Strings(records).pack()
    records[:] = b"xyz"
    assert packed.tolist() == [b"abc", b"de"]
