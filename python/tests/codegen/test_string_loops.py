"""Loops over strings on the CPU, at every place where a short path ends."""

import random

import numpy as np
import pyarrow as pa
import pytest
import reference
import tweeze as tw
from checks import outcome

ALPHABET = "aé語🙂"


def draw_text(rng, count, shortest, longest):
    sizes = (rng.randint(shortest, longest) for _ in range(count))
    return ["".join(rng.choices(ALPHABET, k=size)) for size in sizes]


def test_fields_of_every_size():
    sizes = range(1, 10)
    parse = tw.jit(
        lambda text: [
            tw.to_number(tw.substr(text, 1, size), np.int32, default=-7)
            for size in sizes
        ]
    )
    digits = "#907182635"
    text = [digits[:end] for end in range(1, 11)]
    for odd in " -+/:\0é":
        text += [digits[:at] + odd + digits[at + 1 :] for at in range(1, 10)]
    text = [string.encode() for string in text]

    def expect(field):
        number = field.strip(b" ")
        return int(number) if number.lstrip(b"+-").isdigit() else -7

    for size, found in zip(sizes, parse(text), strict=True):
        assert found.tolist() == [expect(string[1:][:size]) for string in text]


def test_the_first_failure_among_fields():
    parse = tw.jit(
        lambda text: [tw.to_number(tw.substr(text, pos, 2), np.int8) for pos in (0, 3)]
    )
    text = ["12:34"] * 9
    assert [x.tolist() for x in parse(text)] == [[12] * 9, [34] * 9]
    text[2], text[6] = "12:x4", "12"
    with pytest.raises(tw.InvalidArgumentError, match=r"substr: .* string \[6\]"):
        parse(text)
    text[7] = "1x:34"
    with pytest.raises(tw.InvalidArgumentError, match=r"to_number: string \[7\]"):
        parse(text)


@pytest.mark.parametrize("width", [3, 40, 70])
def test_rows_of_strings_that_are_looked_up(width):
    def embed(words, vocabulary, table):
        return tw.gather_nd(table, tw.lookup(words, vocabulary)[..., None])

    rng = random.Random(width)
    keys = sorted(set(draw_text(rng, 3000, 0, 6)))
    vocabulary = tw.Vocabulary(keys)
    table = np.arange(len(keys) * width, dtype=np.int32).reshape(-1, width)
    ids = np.array(rng.choices(range(len(keys)), k=5 * 150)).reshape(5, 150)
    words = np.array(keys, object)[ids]
    rows, sums = tw.jit(embed), tw.jit(lambda *inputs: embed(*inputs).sum(axis=1))
    np.testing.assert_array_equal(rows(words, vocabulary, table), table[ids])
    np.testing.assert_array_equal(sums(words, vocabulary, table), table[ids].sum(1))

    words[3, 100] = words[4, 0] = "?"
    assert outcome(sums, words, vocabulary, table) == 3 * 150 + 100


@pytest.mark.parametrize("count", [1, 2, 5, 400])
def test_short_strings_are_found_or_not_in_any_table(count):
    keys = [str(3 * i) for i in range(count)]
    found = tw.lookup([str(i) for i in range(3000)], tw.Vocabulary(keys))
    expected = [i // 3 if i % 3 == 0 and i < 3 * count else -1 for i in range(3000)]
    assert found.tolist() == expected


def test_every_cut_of_long_text():
    text = ["a" * 200, "🙂" * 200, *draw_text(random.Random(0), 2, 200, 200)]
    pos = np.arange(-200, 201)[:, None]
    for length in np.full_like(pos, 3), np.abs(pos):
        cut = tw.substr(text, pos, length, "utf8")
        expected = reference.substr(text, pos, length)
        assert cut.tolist() == expected
        lengths = [list(map(len, row)) for row in expected]
        assert tw.length(cut, "utf8").tolist() == lengths


@pytest.mark.parametrize("longest", [4, 16, 40])
def test_gathered_strings_are_packed(longest):
    rng = random.Random(longest)
    table = draw_text(rng, 40_000, 0, longest)
    ids = np.array(rng.choices(range(len(table)), k=30_000)).reshape(-1, 3, 1)
    gathered = tw.gather_nd(pa.array(table), ids)
    expected = [table[i] for i in ids.flat]
    assert pa.array(gathered.reshape(-1)).to_pylist() == expected
    assert pa.array(gathered[:, 1]).to_pylist() == expected[1::3]
    cut = tw.substr(gathered.as_bytes(), 0, 5).reshape(-1)
    assert pa.array(cut).to_pylist() == [x.encode()[:5] for x in expected]


@pytest.mark.parametrize("row", [1, 1023, 1024, 1025, 299_999])
def test_a_split_character_is_found_among_many_strings(row):
    offsets = np.arange(300_001, dtype=np.int32) * 4
    data = pa.py_buffer("🙂".encode() * 300_000)

    def export():
        buffers = [None, pa.py_buffer(offsets), data]
        binary = pa.Array.from_buffers(pa.binary(), 300_000, buffers)
        return pa.array(tw.Strings(binary).as_text())

    assert export()[row].as_py() == "🙂"
    offsets[row] += 1
    with pytest.raises(UnicodeDecodeError, match=rf"element \[{row - 1}\]"):
        export()


@pytest.mark.parametrize("unit", ["byte", "utf8"])
@pytest.mark.parametrize("row", [0, 7, 8, 4999])
def test_cuts_for_each_row_check_their_offsets(unit, row):
    offsets = np.arange(5001, dtype=np.int32) * 4
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"abcd" * 5000)]
    text = tw.Strings(pa.Array.from_buffers(pa.string(), 5000, buffers))
    pos = np.arange(5000, dtype=np.int32) % 4
    twice = tw.substr(tw.substr(text, pos, pos + 1, unit), pos * 0, pos, unit)
    assert pa.array(twice).to_pylist() == ["", "b", "cd", "d"] * 1250

    offsets[row + 1] = 2**30
    with pytest.raises(tw.InvalidArgumentError) as caught:
        tw.substr(text, pos, pos, unit)
    assert caught.value.position == row


@pytest.mark.parametrize("pos", [3, -3])
def test_text_beyond_the_cache_is_scanned_with_any_indices(pos):
    text = draw_text(random.Random(0), 100, 3, 60) * 1000
    ids = np.random.default_rng(0).integers(0, len(text), (5000, 1))
    ids[[0, 127, 128, 4999], 0] = 2**62, -1, len(text), -(2**62)

    @tw.jit
    def cut(text, ids):
        return tw.substr(
            tw.gather_nd(text, ids, out_of_bounds="clamp"), pos, 2, unit="utf8"
        )

    inside = ids.clip(0, len(text) - 1).flat
    assert cut(text, ids).tolist() == [text[i][pos:][:2] for i in inside]
