"""PyArrow, whose slices take one position for all rows."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from problems import STAMP_FIELDS, Gather, Problem, Stamps, StringGather, Substr

from libraries import Idiom, read_strings


def idioms(problem: Problem) -> Iterator[Idiom]:
    match problem:
        case Gather(params, indices) if params.ndim == 1 and params.dtype.kind != "c":
            values, column = pa.array(params), pa.array(indices.ravel())
            yield Idiom("take", lambda: values.take(column))
        case StringGather(table, indices):
            column = pa.array(indices.ravel())
            yield Idiom("take", lambda: table.take(column), read_strings)
        case Substr(text, int(pos), int(length)):
            cut = pc.utf8_slice_codeunits if problem.is_utf8 else pc.binary_slice
            # A stop of zero would mean the start of the string, not its end.
            stop = pos + length or 2**31 - 1
            yield Idiom(cut.__name__, lambda: cut(text, pos, stop), read_strings)
        case Stamps(text):
            yield Idiom(
                "binary_slice, cast",
                lambda: [
                    pc.binary_slice(text, pos, pos + length).cast(pa.int32())
                    for pos, length in STAMP_FIELDS
                ],
            )
