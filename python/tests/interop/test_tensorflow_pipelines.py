"""The functions beside gather_nd and substr, and the examples, against TensorFlow."""

import runpy
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
import tweeze as tw

PIPELINES = runpy.run_path(str(Path(__file__).parents[3] / "examples/pipelines.py"))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected.numpy(), strict=True)


def test_length_and_equal():
    text = tf.constant([["", "héllo"], ["日本語", "a\0"]])
    for unit in ("BYTE", "UTF8_CHAR"):
        assert_same(tw.length(text, unit), tf.strings.length(text, unit=unit))
    assert_same(tw.equal(text, text[0]), tf.equal(text, text[0]))


@pytest.mark.parametrize("dtype", [tf.float32, tf.float64, tf.int32, tf.int64])
def test_to_number(dtype, rng):
    text = [str(number) for number in rng.integers(-(2**31), 2**31, 2000)]
    if dtype.is_floating:
        text = [f"{x[:3]}.{x[3:]}e{rng.integers(-30, 30)}" for x in text] + text
    for to_number in (tw.to_number, tw.jit(tw.to_number)):
        assert_same(to_number(text, out_type=dtype), tf.strings.to_number(text, dtype))


@pytest.mark.parametrize("little_endian", [True, False])
@pytest.mark.parametrize("dtype", [tf.uint8, tf.int16, tf.int64, tf.float32])
def test_decode_raw(dtype, little_endian, rng):
    fields = [rng.bytes(16) for _ in range(20)]
    expected = tf.io.decode_raw(fields, dtype, little_endian)
    assert_same(tw.decode_raw(fields, dtype, little_endian), expected)


def test_scatter_nd_is_the_gradient(rng):
    params, indices = tf.zeros((3, 5, 2)), rng.integers(0, 5, (3, 9, 1))
    upstream = tf.constant(rng.integers(-9, 9, (3, 9, 2)), tf.float32)
    with tf.GradientTape() as tape:
        tape.watch(params)
        picked = tf.gather_nd(params, indices, batch_dims=1)
    expected = tf.convert_to_tensor(tape.gradient(picked, params, upstream))
    assert_same(tw.scatter_nd(indices, upstream, params.shape, batch_dims=1), expected)


def test_ngram(rng):
    words = ["".join(rng.choice(list("abc"), 20)) for _ in range(50)]
    keys = sorted({word[:3] for word in words[:20]})
    table = tf.constant(rng.integers(-9, 9, (len(keys) + 1, 8)), tf.float32)
    initializer = tf.lookup.KeyValueTensorInitializer(keys, np.arange(len(keys)))
    pieces = tf.stack([tf.strings.substr(words, pos, 3) for pos in range(16)], axis=1)
    ids = tf.lookup.StaticHashTable(initializer, len(keys)).lookup(pieces)
    expected = tf.reduce_sum(tf.gather_nd(table, ids[..., None]), axis=1)
    assert_same(PIPELINES["ngram"](words, tw.Vocabulary(keys), table), expected)
