"""Five pipelines, each compiled by `tw.jit` into one fused function.

Run this file to try each on a few values. The functions work unfused too, as
`bag.__wrapped__(table, ids)`.
"""

from typing import Any

import numpy as np
import tweeze as tw

NUM_TRIGRAMS = 16


@tw.jit
def bag(table: Any, ids: Any) -> Any:
    """Sums the rows of table[rows, width] that each of ids[batch, count, 1] picks."""
    return tw.gather_nd(table, ids).sum(axis=1)


@tw.jit
def warp(images: Any, grid: Any) -> Any:
    """Samples images[batch, h, w, channels] at the (y, x) in grid[batch, ..., 2]."""
    corner = tw.floor(grid)
    fraction = grid - corner
    down, right = fraction[..., 0, None], fraction[..., 1, None]
    y, x = corner[..., 0].astype(np.int32), corner[..., 1].astype(np.int32)

    def pixel(y: Any, x: Any) -> Any:
        at = tw.stack([y, x], axis=-1)
        return tw.gather_nd(images, at, batch_dims=1, out_of_bounds="clamp")

    top = pixel(y, x) * (1 - right) + pixel(y, x + 1) * right
    bottom = pixel(y + 1, x) * (1 - right) + pixel(y + 1, x + 1) * right
    return top * (1 - down) + bottom * down


@tw.jit
def stamps(text: Any) -> Any:
    """Returns the year, month, day and hour of each ISO 8601 timestamp."""
    fields = [(0, 4), (5, 2), (8, 2), (11, 2)]
    return [tw.to_number(tw.substr(text, *field), np.int32) for field in fields]


@tw.jit
def ngram(words: Any, trigrams: tw.Vocabulary, table: Any) -> Any:
    """Sums the rows of each word's first trigrams. The last row is for unknown ones."""
    starts = tw.arange(NUM_TRIGRAMS)
    sizes = tw.broadcast_to(3, starts.shape)
    pieces = tw.substr(words[:, None], starts, sizes, out_of_bounds="clamp")
    ids = tw.lookup(pieces, trigrams, default=len(trigrams))
    return tw.gather_nd(table, ids[..., None]).sum(axis=1)


@tw.jit
def beam_step(cache: Any, winners: Any, tokens: Any) -> Any:
    """Follows a top-k over the scores of all (beam, token) pairs of each sequence.

    Takes cache[batch, beams, ...], the flat positions winners[batch, beams] and
    the text of the tokens. Returns the cache of each winner's beam, and its token.
    """
    beams, ids = divmod(winners[..., None], tokens.shape[0])
    return tw.gather_nd(cache, beams, batch_dims=1), tw.gather_nd(tokens, ids)


def main() -> None:
    table = np.arange(8, dtype=np.float32).reshape(4, 2)
    print("bag:", bag(table, [[[0], [3]], [[1], [1]]]).tolist())

    image = np.array([[0, 10], [20, 30]], np.float32).reshape(1, 2, 2, 1)
    grid = np.array([[[0.5, 0.5], [0, 0.25], [9, 9]]], np.float32)
    print("warp:", warp(image, grid).tolist())

    fields = stamps(["1969-07-20T20:17:40Z", "2000-02-29T06:00:00Z"])
    print("stamps:", [field.tolist() for field in fields])

    trigrams = tw.Vocabulary(["ban", "ana", "nan"])
    counters = np.eye(4, 3, dtype=np.float32)
    print("ngram:", ngram(["banana", "nana"], trigrams, counters).tolist())

    cache = np.arange(4, dtype=np.float32).reshape(1, 2, 2)
    cache, text = beam_step(cache, [[5, 0]], ["the", "a", "cat"])
    print("beam_step:", cache.tolist(), text.tolist())


if __name__ == "__main__":
    main()
