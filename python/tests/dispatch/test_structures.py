"""Dicts, tuples and frames keep their structure through tw.jit."""

import collections
import types

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tweeze as tw
from checks import assert_as_unfused, assert_same

Best = collections.namedtuple("Best", "values indices")
VALUES, INDICES = np.float32([0.5, 1.5]), np.array([2**53 + 1, 0])
FRAMES = [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch]


def test_nested_arguments_and_results(device):
    def function(batch, best):
        ids, (text,) = batch["ids"], batch["more"]
        return {"z": (ids + 1, [tw.substr(text, 1, 1)]), 3: Best(*best[::-1])}

    batch = {"ids": INDICES, "more": (tw.Strings(["ab", "cd"]),)}
    assert_as_unfused(function, batch, Best(VALUES, INDICES), device=device)


def test_each_structure_has_its_own_trace():
    same = tw.jit(lambda x: x)
    for value in [
        (VALUES, INDICES),
        Best(VALUES, INDICES),
        (VALUES,),
        {"a": VALUES, "b": INDICES},
        {"b": VALUES, "a": INDICES},
        {1: VALUES},
        [{"a": VALUES}],
    ] * 2:
        assert_same(same(value), value)


def test_none_passes_through():
    assert tw.jit(lambda x: (x["a"], x["b"]))({"a": 1, "b": None}) == (1, None)


def test_any_mapping_and_any_input_inside_it():
    given = types.MappingProxyType({"a": [1, 2], "b": pa.array(["x", "yz"])})
    assert tw.jit(lambda x: x["a"] + tw.length(x["b"]))(given).tolist() == [2, 4]


def test_a_tuple_of_numbers_is_still_one_array():
    double = tw.jit(lambda x: x * 2)
    assert double((1, 2)).tolist() == [2, 4]
    assert double(((1, 2), [3, 4])).tolist() == [[2, 4], [6, 8]]


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_is_a_dict_of_its_columns(frame):
    columns = {"id": INDICES, "score": VALUES, "text": ["a", "bc"]}
    expected = {**columns, "text": tw.Strings(columns["text"])}
    assert_same(tw.jit(lambda x: x)(frame(columns)), expected)


@pytest.mark.parametrize("frame", FRAMES)
def test_a_column_is_refused_only_where_it_is_used(frame):
    days = np.array([1, 2], "M8[ms]")
    table = frame({"id": [1, 2], "text": ["a", None], "day": days})
    for _ in range(2):
        assert tw.jit(lambda x: x["id"] + 1)(table).tolist() == [2, 3]
    measure = tw.jit(lambda x: tw.length(x["text"]))
    assert measure(frame({"id": [1], "text": ["a"], "day": days[:1]})).tolist() == [1]
    with pytest.raises(ValueError, match="column 'text': row 1 is null"):
        measure(table)
    with pytest.raises(ValueError, match="column 'day'"):
        tw.jit(lambda x: x["day"])(table)


def test_columns_of_one_name_are_refused():
    with pytest.raises(ValueError, match="two columns named 'a'"):
        tw.jit(lambda x: x)(pd.DataFrame([[1, 2]], columns=["a", "a"]))
