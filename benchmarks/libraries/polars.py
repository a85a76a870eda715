"""Polars. It holds strings as views, so a packed result needs an export."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from problems import STAMP_FIELDS, Gather, Problem, Stamps, StringGather, Substr

from libraries import Idiom, read_strings


def idioms(problem: Problem) -> Iterator[Idiom]:
    match problem:
        case Gather(params, indices) if params.ndim == 1 and params.dtype.kind != "c":
            values, column = pl.Series(params), _index(indices)
            yield Idiom("gather", lambda: values.gather(column))
        case StringGather(table, indices, packed):
            values, column = pl.Series(table), _index(indices)
            if packed:
                yield Idiom(
                    "gather", lambda: _pack(values.gather(column)), read_strings
                )
            else:
                yield Idiom("gather", lambda: values.gather(column), _pack)
        case Substr():
            yield from _substr(problem)
        case Stamps(text):
            frame = pl.DataFrame({"text": pl.Series(text).cast(pl.String)})
            fields = [
                pl.col("text").str.slice(pos, length).cast(pl.Int32).alias(str(pos))
                for pos, length in STAMP_FIELDS
            ]
            yield Idiom("str.slice", lambda: frame.select(fields), np.transpose)
            yield Idiom(
                "streamed str.slice", lambda: _stream(frame, fields), np.transpose
            )


def _index(indices: Any) -> pl.Series:
    return pl.Series(indices.ravel()).cast(pl.get_index_type())


def _pack(strings: pl.Series) -> Any:
    return strings.to_arrow(compat_level=pl.CompatLevel.oldest())


def _stream(frame: pl.DataFrame, columns: pl.Expr | list[pl.Expr]) -> pl.DataFrame:
    """Unlike `select`, this divides the rows of one column among threads."""
    return frame.lazy().select(columns).collect(engine="streaming")


def _substr(problem: Substr) -> Iterator[Idiom]:
    text = pl.Series(problem.text)
    frame = pl.DataFrame({"bytes": text.cast(pl.Binary), "text": text.cast(pl.String)})
    bounds: tuple[Any, Any] = problem.pos, problem.len
    if not isinstance(problem.pos, int):
        frame = frame.with_columns(
            pos=pl.Series(problem.pos, dtype=pl.Int64),
            len=pl.Series(np.asarray(problem.len), dtype=pl.UInt64),
        )
        bounds = pl.col("pos"), pl.col("len")

    def both_engines(name: str, cut: pl.Expr) -> Iterator[Idiom]:
        yield Idiom(name, lambda: _pack(frame.select(cut).to_series()), read_strings)
        yield Idiom(
            f"streamed {name}",
            lambda: _pack(_stream(frame, cut).to_series()),
            read_strings,
        )

    yield from both_engines("str.slice", pl.col("text").str.slice(*bounds))
    if not problem.is_utf8:
        yield from both_engines("bin.slice", pl.col("bytes").bin.slice(*bounds))
