"""How strings are stored, and how they enter and leave a kernel.

Element i is `data[begins[i]:ends[i]]`. The spans have 32 bits if their source
had, so most are half the size of those that compiled functions exchange.

A byte-wise substr at one position for all strings is only checked when it is
called, and kept as a `cut`. The kernel that next reads the strings applies it,
so cutting and then packing writes no spans in between.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweeze._dtypes import mlir_name
from tweeze._errors import InvalidArgumentError, Kind
from tweeze._ir import DYNAMIC, STRING
from tweeze._kernels import Builder, TensorType, Value, dynamic, get_kernel


class SpansKind(NamedTuple):
    """All that a kernel knows of the Spans that it takes."""

    element: str
    rank: int
    is_strided: bool
    is_cut: bool
    is_trusted: bool
    # Whether `Spans.pairs` stands in for the begins and ends.
    is_paired: bool = False

    def emit(self, builder: Builder) -> Value:
        """Declares `Spans.arguments`, and returns them as a string tensor."""
        return self.emit_with_begins(builder)[0]

    def emit_with_begins(self, builder: Builder) -> tuple[Value, Value]:
        span = dynamic(self.element, self.rank)
        if self.is_paired:
            pairs = builder.argument(TensorType(self.element, (DYNAMIC, 2)))
            parts = [builder.column(pairs, 0), builder.column(pairs, 1)]
        else:
            parts = [builder.argument(span, self.is_strided) for _ in range(2)]
        parts.append(builder.argument(dynamic("ui8", 1)))
        type = dynamic(STRING, self.rank)
        mode = " out_of_bounds(zero)" if self.is_trusted else ""
        [strings] = builder.op("tweeze.from_spans {}, {}, {}" + mode, parts, type)
        if self.is_cut:
            cut = [builder.argument(dynamic("i64", 0)) for _ in range(2)]
            [strings] = builder.op(
                "tweeze.substr {}, {}, {} out_of_bounds(clamp)", [strings, *cut], type
            )
        return strings, parts[0]

    def emit_spans(self, builder: Builder, strings: Value) -> list[Value]:
        """Returns the begins and ends of `strings`, which lie in the same bytes."""
        span = TensorType(self.element, strings.type.shape)
        *spans, _ = builder.op(
            "tweeze.to_spans {}", [strings], span, span, dynamic("ui8", 1)
        )
        return spans


class Spans(NamedTuple):
    begins: NDArray[Any]
    ends: NDArray[Any]
    data: NDArray[np.uint8]
    is_text: bool
    # If the strings lie one after another, what `begins` and `ends` are views of.
    offsets: NDArray[Any] | None = None
    # Empty, or pos and len as int64 arrays of rank 0 that nobody else holds.
    cut: tuple[NDArray[np.int64], ...] = ()
    # If `begins` and `ends` alternate, the [n, 2] array whose columns they are.
    pairs: NDArray[Any] | None = None
    # Whether a kernel made the spans, so that nobody can have spoilt them since.
    is_trusted: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return self.begins.shape

    @property
    def kind(self) -> SpansKind:
        begins, ends = self.begins, self.ends
        is_strided = not (begins.flags.c_contiguous and ends.flags.c_contiguous)
        element = mlir_name(begins.dtype)
        return SpansKind(
            element, begins.ndim, is_strided, bool(self.cut), self.is_trusted
        )

    @property
    def arguments(self) -> tuple[NDArray[Any], ...]:
        return (self.begins, self.ends, self.data, *self.cut)

    def reshape(self, shape: Any) -> "Spans":
        begins = self.begins.reshape(shape)
        ends = self.ends.reshape(shape)
        return self._replace(begins=begins, ends=ends)

    def pick(self, select: Callable[[NDArray[Any]], Any]) -> "Spans":
        """Returns the strings whose spans `select` chooses."""
        begins, ends = np.asarray(select(self.begins)), np.asarray(select(self.ends))
        return Spans(begins, ends, self.data, self.is_text, None, self.cut)

    def narrow_to(self, begins: NDArray[Any], ends: NDArray[Any]) -> "Spans":
        """Takes the results of `SpansKind.emit_spans`."""
        return Spans(begins, ends, self.data, self.is_text, is_trusted=True)

    def apply_cut(self) -> "Spans":
        if not self.cut:
            return self
        flat = self.reshape(-1)
        begins, ends = get_kernel(_emit_spans, "cpu", flat.kind)(*flat.arguments)
        return self.narrow_to(begins, ends).reshape(self.shape)

    def packed(self) -> tuple[NDArray[Any], NDArray[np.uint8]]:
        """Returns offsets from 0 and the bytes, which are shared if they can be."""
        if self.offsets is not None and not self.cut:
            first, last = self.offsets[0], self.offsets[-1]
            offsets = self.offsets - first if first else self.offsets
            return offsets, self.data[first:last]
        flat = self.reshape(-1)
        kind, arguments = flat.kind, flat.arguments
        if self.pairs is not None:
            # Only a stride that is known lets the spans load as vectors.
            kind = kind._replace(is_strided=False, is_paired=True)
            arguments = (self.pairs, *arguments[2:])
        try:
            offsets, data = get_kernel(_emit_pack, "cpu", kind, "i32")(*arguments)
        except InvalidArgumentError as error:
            if error._failure.kind != Kind.OVERFLOW:
                raise
            offsets, data = get_kernel(_emit_pack, "cpu", kind, "i64")(*arguments)
        return offsets, data


def from_offsets(
    offsets: NDArray[Any], data: NDArray[np.uint8], is_text: bool
) -> Spans:
    return Spans(offsets[:-1], offsets[1:], data, is_text, offsets)


def from_parts(parts: tuple[NDArray[Any], ...], is_text: bool) -> Spans:
    """Takes a string result of a compiled function."""
    begins, ends, data = parts
    if data.dtype != np.uint8:
        data = data.view(np.uint8)
    return Spans(begins, ends, data, is_text)


def _emit_spans(builder: Builder, kind: SpansKind) -> list[Value]:
    return kind.emit_spans(builder, kind.emit(builder))


def _emit_pack(builder: Builder, kind: SpansKind, offset: str) -> list[Value]:
    return builder.op(
        "tweeze.pack {}", [kind.emit(builder)], dynamic(offset, 1), dynamic("ui8", 1)
    )
