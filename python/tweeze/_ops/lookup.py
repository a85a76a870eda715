"""lookup, and its keys."""

from typing import Any

import numpy as np

from tweeze import _arrays, _errors
from tweeze._dispatch import eager
from tweeze._dispatch.eager import STRINGS, Operand
from tweeze._ir import inference, traced
from tweeze._ir.terms import INT64, DType, Shape
from tweeze._ir.traced import Traced
from tweeze._ops.defaults import to_default
from tweeze._strings import Strings

_PICKLE_VERSION = 1


class Vocabulary:
    """Strings for `lookup` to find, copied and hashed once, for every device.

    `keys` is a list or a column of strings. Of equal keys, the first is found.
    """

    _TRACED_ATTRIBUTE = "_table"

    def __init__(self, keys: Any) -> None:
        strings = Strings._wrap(_arrays.read_strings(keys, "Vocabulary: keys"))
        if strings.ndim != 1:
            raise ValueError(
                f"Vocabulary: keys must have rank 1, but the shape is {strings.shape}"
            )
        self._build(strings.pack())

    def _build(self, keys: Strings) -> None:
        self._keys = keys
        self._table = (*_build_table(keys), keys._spans.data)

    @property
    def keys(self) -> Strings:
        """The keys in their order, so that `gather_nd` undoes `lookup`."""
        return self._keys

    def __len__(self) -> int:
        return len(self._keys)

    def __repr__(self) -> str:
        return f"<tweeze.Vocabulary of {len(self)} keys>"

    def __getstate__(self) -> tuple[Any, ...]:
        """The table is left out, since another release may hash differently."""
        return (_PICKLE_VERSION, self._keys)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _errors.check_pickle_version(state[0], _PICKLE_VERSION)
        self._build(state[1])


@eager.op(keys=STRINGS)
def _build_table(keys: Any) -> Any:
    p = traced.get_program()
    pairs: tuple[DType, Shape] = (INT64, (inference.UNKNOWN, 2))
    types = [pairs, pairs, (np.dtype(np.int8), (inference.UNKNOWN,))]
    slots, spans, _ = inference.emit_as(
        p, "internal.build_table {}", [traced.to_term(keys)], types
    )
    return Traced(p, slots), Traced(p, spans)


def _read_vocabulary(value: Any, _: str) -> Vocabulary:
    if not isinstance(value, Vocabulary):
        raise TypeError(
            f"lookup: expected tw.Vocabulary(keys), not {type(value).__name__}"
        )
    return value


@eager.op(input=STRINGS, vocabulary=Operand(_read_vocabulary, eager.describe_pairs))
def lookup(
    input: Any,
    vocabulary: Vocabulary,
    default: Any = -1,
    *,
    device: str | None = None,
    name: str | None = None,
) -> Any:
    """Returns the position of each string among the keys as int64, or `default`."""
    vocabulary = _read_vocabulary(vocabulary, "vocabulary")
    p, strings = traced.get_program(), traced.to_term(input)
    if p.is_portable:
        text, table = "lookup {}, {} default({})", [traced.to_term(vocabulary.keys)]
    else:
        text = "internal.probe_table {}, {}, {}, {} default({})"
        table = [traced.to_term(part) for part in vocabulary._table]
    fallback = to_default(default, INT64, "lookup")
    return Traced(p, inference.emit(p, text, strings, *table, fallback))
