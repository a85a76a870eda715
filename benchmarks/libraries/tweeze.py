"""Tweeze, through its public API and with its checks on."""

from collections.abc import Iterator

import pipelines
import pyarrow as pa
import tweeze as tw
from problems import Bag, Gather, Ngram, Problem, Stamps, StringGather, Substr, Warp

from libraries import Idiom, read_strings


def idioms(problem: Problem) -> Iterator[Idiom]:
    match problem:
        case Gather(params, indices, batch_dims):
            yield Idiom("gather_nd", lambda: tw.gather_nd(params, indices, batch_dims))
        case StringGather(table, indices, packed):
            strings = tw.Strings(table)
            if packed:
                yield Idiom(
                    "gather_nd",
                    lambda: pa.array(tw.gather_nd(strings, indices)),
                    read_strings,
                )
            else:
                yield Idiom(
                    "gather_nd", lambda: tw.gather_nd(strings, indices), read_strings
                )
        case Substr(text, pos, length, unit=unit):
            strings = tw.Strings(text)
            yield Idiom(
                "substr",
                lambda: pa.array(tw.substr(strings, pos, length, unit)),
                read_strings,
            )
        case Bag(table, ids):
            yield Idiom("jit", lambda: pipelines.bag(table, ids))
        case Warp(images, grid):
            yield Idiom("jit", lambda: pipelines.warp(images, grid))
        case Stamps(text):
            strings = tw.Strings(text)
            yield Idiom("jit", lambda: pipelines.stamps(strings))
        case Ngram(words, keys, table):
            strings, vocabulary = tw.Strings(words), tw.Vocabulary(keys)
            yield Idiom("jit", lambda: pipelines.ngram(strings, vocabulary, table))
