import copy
import pickle

import numpy as np
import pytest
import tweeze as tw

SOURCE = "func.func @f(%x: i8) -> i8 { return %x : i8 }"

# Format 1, as release 0.1 wrote it. Every later release must load these.
FROZEN_STRINGS = (
    b"\x80\x04\x95H\x00\x00\x00\x00\x00\x00\x00\x8c\x06tweeze\x94\x8c\x07Strings\x94"
    b"\x93\x94)\x81\x94(K\x01K\x02K\x02\x86\x94\x88K\x04C\x14\x00\x00\x00\x00\x02\x00"
    b"\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x06\x00\x00\x00\x94C\x06\xc3\xa9a\x00bc"
    b"\x94t\x94b."
)
FROZEN_MODULE = (
    b"\x80\x02ctweeze\nCompiledModule\nq\x00)\x81q\x01K\x01X-\x00\x00\x00"
    b"func.func @f(%x: i8) -> i8 { return %x : i8 }q\x02X\x03\x00\x00\x00cpuq\x03"
    b"\x87q\x04b."
)
FROZEN_FUNCTION = (
    b"\x80\x02ctweeze\nCompiledFunction\nq\x00)\x81q\x01(K\x01X-\x00\x00\x00"
    b"func.func @f(%x: i8) -> i8 { return %x : i8 }q\x02X\x03\x00\x00\x00cpuq\x03"
    b"X\x01\x00\x00\x00fq\x04tq\x05b."
)


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


def test_frozen_pickles_load():
    assert pickle.loads(FROZEN_STRINGS).tolist() == [["é", ""], ["a\0", "bc"]]
    assert pickle.loads(FROZEN_MODULE).f(7) == 7
    assert pickle.loads(FROZEN_FUNCTION)(7) == 7


def test_the_format_is_unchanged():
    module = tw.compile(SOURCE)
    assert pickle.dumps(tw.Strings([["é", ""], ["a\0", "bc"]]), 4) == FROZEN_STRINGS
    assert pickle.dumps(module, 2) == FROZEN_MODULE
    assert pickle.dumps(module.f, 2) == FROZEN_FUNCTION


@pytest.mark.parametrize("frozen", [FROZEN_STRINGS, FROZEN_MODULE, FROZEN_FUNCTION])
def test_a_newer_format_is_refused(frozen):
    with pytest.raises(ValueError, match=r"has format 2, .* upgrade"):
        pickle.loads(frozen.replace(b"K\x01", b"K\x02", 1))


def test_damaged_offsets_are_refused():
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(FROZEN_STRINGS.replace(b"\x04\x00\x00\x00", b"\x09\x00\x00\x00"))


@pytest.mark.parametrize("values", ["é", b"\xff", [], [[], []], [[b"a"], [b""]]])
@pytest.mark.parametrize("clone", [round_trip, copy.deepcopy])
def test_strings(values, clone):
    assert clone(tw.Strings(values)).tolist() == values


def test_a_view_stores_only_its_own_bytes():
    cut = tw.substr(["é" * 10**5] * 2, 0, 1)[1:]
    assert len(pickle.dumps(cut)) < 200
    assert round_trip(cut).is_text
    assert round_trip(cut).as_bytes().tolist() == [b"\xc3"]


def test_a_function_keeps_its_device_and_compiles_once(device, compilations):
    tw._compile._recompile.cache_clear()
    stored = pickle.dumps(tw.compile(SOURCE, device).f)
    for function in (pickle.loads(stored), pickle.loads(stored)):
        assert repr(function) == f"<tweeze.CompiledFunction f for {device}>"
        assert function(-3) == -3
    assert len(compilations) == 2


def test_errors_cross_processes():
    with pytest.raises(tw.InvalidArgumentError) as caught:
        tw.gather_nd(np.zeros(1), [[0], [1]])
    error = round_trip(caught.value)
    assert (str(error), error.position) == (str(caught.value), 1)
