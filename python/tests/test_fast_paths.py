"""Inputs that enter the CPU's short paths, and leave them at every place."""

import random

import numpy as np
import pyarrow as pa
import pytest
import reference
import tweeze as tw

ALPHABET = "aé語🙂"


def draw_text(rng, count, shortest, longest):
    sizes = (rng.randint(shortest, longest) for _ in range(count))
    return ["".join(rng.choices(ALPHABET, k=size)) for size in sizes]


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords).tolist()
    except (tw.InvalidArgumentError, reference.OutOfBoundsError) as error:
        return error.position


@pytest.mark.parametrize(
    ("dtype", "index_type", "depth", "batch_dims", "mode"),
    [
        (np.float32, np.int32, 2, 0, "error"),
        (np.float32, np.int8, 3, 1, "zero"),
        (np.int64, np.int64, 1, 0, "error"),
        (np.int64, np.uint32, 5, 0, "clamp"),
        (np.int32, np.int16, 2, 1, "wrap"),
        (np.uint8, np.int32, 1, 0, "zero"),
        (np.float16, np.int64, 3, 0, "error"),
        (np.float32, np.int32, 4, 1, "error"),
        (np.uint8, np.int32, 5, 0, "zero"),
        (np.int16, np.int32, 7, 0, "error"),
        (np.int64, np.int32, 8, 0, "wrap"),
    ],
)
def test_elements_gathered_by_the_vector(dtype, index_type, depth, batch_dims, mode):
    rng = np.random.default_rng(depth)
    batch = (3,) * batch_dims
    extents = (5, 4, 7, 2, 3, 2, 3, 2)[:depth]
    params = rng.integers(1, 1000, batch + extents).astype(dtype)
    limits = np.iinfo(index_type)
    # An i64 index must not pass for its low half.
    wild = [limits.min, limits.max, extents[-1], min(2**32, limits.max)]
    for count in 15, 16, 53:
        for row in range(0, count, 5):
            indices = rng.integers(0, extents, (*batch, count, depth), index_type)
            if row:
                indices.reshape(-1, depth)[-row, -1] = wild[row % 4]
            arguments = (params, indices, batch_dims)
            assert outcome(tw.gather_nd, *arguments, out_of_bounds=mode) == outcome(
                reference.gather_nd, *arguments, out_of_bounds=mode
            )


def blend(table, at, weights, bias, mode):
    """Has each kind of value that a narrow row can meet."""
    rows = [tw.gather_nd(table, at + step, 1, out_of_bounds=mode) for step in (0, 1)]
    mixed = rows[0] * weights[..., None] + rows[1] * (1 - weights[..., None])
    columns = tw.arange(table.shape[-1]).astype(table.dtype)
    return tw.where(weights[..., None] > 1, mixed + bias, rows[0] - columns)


@pytest.mark.parametrize(
    ("dtype", "width", "mode"),
    [
        (np.float32, 3, "clamp"),
        (np.float32, 2, "error"),
        (np.float32, 7, "zero"),
        (np.float64, 3, "wrap"),
        (np.float16, 5, "clamp"),
        (np.uint8, 3, "zero"),
        (np.int16, 4, "error"),
    ],
)
def test_narrow_rows_share_a_vector(dtype, width, mode):
    rng = np.random.default_rng(width)
    table = rng.integers(0, 50, (2, 9, 11, width)).astype(dtype)
    bias = rng.integers(0, 9, width).astype(dtype)
    fused = tw.jit(lambda *inputs: blend(*inputs, mode))
    weights = rng.integers(0, 4, (2, 149)).astype(dtype)
    # The first is the table's last row, which nothing may be read behind.
    for odd in [7, 9], [0, -1], [8, 3], [2**31 - 2, 0], [3, 3]:
        for row in 0, 63, 64, 140, 148:
            at = rng.integers(0, (7, 9), (2, 149, 2), np.int32)
            at[1, row] = odd
            inputs = (table, at, weights, bias)
            assert outcome(fused, *inputs) == outcome(blend, *inputs, mode)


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


@pytest.mark.parametrize("width", [1, 3, 20, 64, 100, 8200])
@pytest.mark.parametrize("axis", [0, 1, 2, (0, 1), (1, 2)])
def test_a_sum_starts_its_own_output(width, axis):
    rng = np.random.default_rng(width)
    table = rng.integers(1, 50, (7, width), np.int32)
    total = tw.jit(lambda table, ids: tw.gather_nd(table, ids).sum(axis=axis))
    # Each result is likely to land on the bytes of the one before it.
    for shape in (3, 2, 70), (3, 2, 70), (0, 2, 70), (3, 0, 70), (3, 2, 0), (3, 2, 1):
        ids = rng.integers(0, 7, shape)
        np.testing.assert_array_equal(
            total(table, ids[..., None]), table[ids].sum(axis=axis)
        )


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


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_rows_of_any_width_end_where_they_should(dtype):
    rng = np.random.default_rng(0)
    for width in *range(17, 150), 8191, 8193, 8195, 8200, 8257:
        table = rng.integers(1, 200, (5, width)).astype(dtype)
        ids = np.array([4, 0, 5, 2, -1, 4])
        expected = np.where((ids % 6 < 5)[:, None], table[ids % 5], 0)
        found = tw.gather_nd(table, ids[:, None], out_of_bounds="zero")
        np.testing.assert_array_equal(found, expected)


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


@pytest.mark.parametrize("compile_", [lambda f: f, tw.jit], ids=["eager", "jit"])
@pytest.mark.parametrize("mode", ["error", "zero", "clamp", "wrap"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_long_rows_are_copied_whole(compile_, mode, dtype):
    rng = np.random.default_rng(0)
    gather = compile_(lambda table, at: tw.gather_nd(table, at, 1, out_of_bounds=mode))
    for width in 511, 512, 2047, 2048, 8193, 16390:
        wider = rng.integers(1, 200, (2, 3, 4, width + 5)).astype(dtype)
        for table in wider[..., :width].copy(), wider[:, ::-1, :, 3:-2]:
            for last in 3, 4, -1, 2**40:
                at = np.array([[[2, 3], [0, 0]], [[1, 2], [2, last]]])
                assert outcome(gather, table, at) == outcome(
                    reference.gather_nd, table, at, 1, mode
                )


def test_long_rows_are_copied_from_computed_places():
    table = np.random.default_rng(0).integers(1, 200, (3, 9000), np.int32)
    vocabulary = tw.Vocabulary(["a", "b", "c"])

    @tw.jit
    def embed(table, words):
        ids = tw.lookup(words, vocabulary)[:, None]
        return tw.gather_nd(table, ids, out_of_bounds="zero")[:, 7:-2]

    expected = np.stack([table[2], 0 * table[0], table[0]] * 30)[:, 7:-2]
    np.testing.assert_array_equal(embed(table, ["c", "?", "a"] * 30), expected)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
@pytest.mark.parametrize("width", [3, 5, 6, 7, 13, 19, 29, 77])
def test_rows_of_a_known_odd_width(width, dtype):
    table = np.random.default_rng(width).integers(1, 99, (5, width)).astype(dtype)
    source = f"""
        !rows = tensor<?x{width}xi{8 * table.itemsize}>
        func.func @pick(%table: !rows, %at: tensor<?x1xi64>) -> !rows {{
          %0 = tweeze.gather_nd %table[%at] out_of_bounds(zero)
              : (!rows, tensor<?x1xi64>) -> !rows
          return %0 : !rows
        }}"""
    module = tw.compile(source)
    ids = np.array([4, 0, 5, 2, -1, 4])
    expected = np.where((ids % 6 < 5)[:, None], table[ids % 5], 0)
    np.testing.assert_array_equal(module.pick(table, ids[:, None]), expected)


@pytest.mark.parametrize("mode", ["error", "zero", "clamp"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_plain_rows_stop_at_a_bad_index(mode, dtype):
    rng = np.random.default_rng(0)
    for width in 17, 31, 33, 63, 65, 67, 201:
        table = rng.integers(1, 200, (2, 6, width)).astype(dtype)
        # Over so many rows, a target starts at every place in a register.
        for bad in (), (0,), (69,), (70, 100), (139,):
            at = rng.integers(0, 6, (2, 70, 1))
            at.flat[list(bad)] = 6
            assert outcome(tw.gather_nd, table, at, 1, out_of_bounds=mode) == outcome(
                reference.gather_nd, table, at, 1, mode
            )


@pytest.mark.parametrize("bad", [0, 127, 128, 999])
def test_plain_rows_of_a_large_table_look_ahead_at_any_index(bad):
    table = np.arange(60_000 * 37, dtype=np.int32).reshape(-1, 37)
    ids = np.random.default_rng(bad).integers(0, len(table), 1000)
    expected = table[ids]
    ids[bad], expected[bad] = -(2**62), 0
    assert outcome(tw.gather_nd, table, ids[:, None]) == bad
    found = tw.gather_nd(table, ids[:, None], out_of_bounds="zero")
    np.testing.assert_array_equal(found, expected)
