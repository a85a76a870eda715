"""Many UTF-8 cuts of a few long strings, which share one scan."""

import numpy as np
import pytest
import tweeze as tw


def make_text(rng, size):
    """Stretches of characters of one width, so that units are spread unevenly."""
    return "".join(
        character * int(count)
        for character, count in zip(
            rng.choice([*"aé蝴😀"], size // 350),
            rng.integers(0, 700, size),
            strict=False,
        )
    )


def cut(text, pos, len):
    rest = text[pos:]
    return rest if len < 0 else rest[:len]


@pytest.mark.parametrize("seed", range(4))
def test_cuts_agree_with_pythons(seed):
    rng = np.random.default_rng(seed)
    texts = [make_text(rng, 20_000), "", make_text(rng, 3_000), make_text(rng, 9_000)]
    picks = rng.integers(0, len(texts), 2_000)
    sizes = np.array([len(texts[i]) for i in picks])
    near_an_end = rng.choice([-1, 1], picks.size) * sizes + rng.integers(
        -2, 3, picks.size
    )
    pos = np.where(picks % 2, near_an_end, rng.integers(-sizes, sizes + 1))
    pos[::7] = near_an_end[::7]
    count = rng.integers(-1_000, 6_000, picks.size)

    rows = tw.gather_nd(texts, picks[:, None])
    assert tw.length(rows, "utf8").tolist() == sizes.tolist()
    expected = [cut(texts[i], *x) for i, *x in zip(picks, pos, count, strict=True)]
    assert (
        tw.substr(rows, pos, count, "utf8", out_of_bounds="clamp").tolist() == expected
    )
    with pytest.raises(tw.InvalidArgumentError) as caught:
        tw.substr(rows, pos, count, "utf8")
    assert caught.value.position == np.argmax(abs(pos) > sizes)


@pytest.mark.parametrize("is_fused", [False, True])
def test_a_scan_for_each_cut_would_take_hours(is_fused):
    text = tw.Strings("aé" * 2**25)
    pos = np.arange(-(2**26), 2**26, 31)

    def measure(text, pos):
        whole = tw.gather_nd(text.reshape(1), (pos * 0)[:, None])
        letters = tw.substr(text, pos, pos * 0 + 1, "utf8")
        return tw.length(letters), tw.length(whole, "utf8")

    sizes, lengths = (tw.jit(measure) if is_fused else measure)(text, pos)
    np.testing.assert_array_equal(sizes, 1 + pos % 2)
    assert (lengths == 2**26).all()
