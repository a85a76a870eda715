"""Agreement with TensorFlow, and the places where Tweeze differs on purpose."""

import numpy as np
import pytest
import tensorflow as tf
import tweeze as tw

WORDS = np.array(
    ["", "a", "héllo", "Привет", "日本語", "🙂 ok", "a\0b", "plain"], object
)


def outcome(function, *arguments, **keywords):
    try:
        result = function(*arguments, **keywords)
    except (tw.InvalidArgumentError, tf.errors.InvalidArgumentError):
        return "fails"
    if isinstance(result, tw.Strings):
        result = result.as_bytes().to_numpy()
    if isinstance(result, tf.Tensor):
        result = np.array(result.numpy(), object if result.dtype == tf.string else None)
    return result.shape, result.dtype, result.tolist()


def random_shape(random, low, high):
    return tuple(random.integers(1, 4, random.integers(low, high + 1)).tolist())


def test_gather_nd():
    random = np.random.default_rng(1)
    failures = 0
    for _ in range(300):
        batch, rest, tuples = (random_shape(random, 0, 2) for _ in range(3))
        indexed = random_shape(random, 1, 3)
        pool = [WORDS, np.arange(99, dtype="f4"), np.arange(99)][random.integers(3)]
        params = random.choice(pool, batch + indexed + rest)
        indices = random.integers(0, indexed, (*batch, *tuples, len(indexed)))
        if random.random() < 0.3:
            indices.flat[random.integers(indices.size)] = random.choice([-1, 3])
        policy = str(random.choice(["", "ERROR", "IGNORE"]))
        ours, theirs = (
            outcome(gather, params, indices, len(batch), bad_indices_policy=policy)
            for gather in (tw.gather_nd, tf.gather_nd)
        )
        assert ours == theirs
        failures += ours == "fails"
    assert 20 < failures < 150


@pytest.mark.parametrize("unit", ["BYTE", "UTF8_CHAR"])
def test_substr(unit):
    random = np.random.default_rng(2)
    failures = 0
    for _ in range(500):
        shape = random_shape(random, 0, 2)
        words = np.array(random.choice(WORDS, shape), object)
        pos_shape = shape[random.integers(len(shape) + 1) :]
        pos = random.integers(-2, 3, pos_shape)
        length = random.integers(-1 if unit == "BYTE" else 0, 8, pos_shape)
        ours = outcome(tw.substr, words, pos, length, unit)
        assert ours == outcome(tf.strings.substr, words, pos, length, unit)
        failures += ours == "fails"
    assert 50 < failures < 400


def test_negative_len_in_characters_takes_the_rest():
    arguments = ("héllo", 1, -1, "UTF8_CHAR")
    assert tw.substr(*arguments).tolist() == "éllo"
    assert outcome(tf.strings.substr, *arguments) != outcome(tw.substr, *arguments)


@pytest.mark.parametrize(
    ("ours", "theirs", "arguments"),
    [
        (tw.gather_nd, tf.gather_nd, (np.ones((1,) * 8), [[0] * 8])),
        (tw.gather_nd, tf.gather_nd, (np.ones((2, 0)), [[1]])),
        (tw.substr, tf.strings.substr, ([[["abc"]]], [0, 1], [1, 1])),
    ],
    ids=["depth-8", "empty-params", "broadcast-3d"],
)
def test_limits_of_tensorflow_are_lifted(ours, theirs, arguments):
    assert outcome(ours, *arguments) != "fails"
    with pytest.raises(tf.errors.OpError):
        theirs(*arguments)


def test_only_tensorflow_refuses_a_repeated_key():
    keys = ["a", "b", "a"]
    entries = tf.lookup.KeyValueTensorInitializer(keys, tf.range(3))
    with pytest.raises(tf.errors.FailedPreconditionError, match="same key"):
        tf.lookup.StaticHashTable(entries, -1)
    assert tw.lookup("a", tw.Vocabulary(keys)) == 0
