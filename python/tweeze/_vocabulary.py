"""The keys of a lookup."""

from typing import Any

from tweeze import _arrays, _errors
from tweeze._ir import DYNAMIC
from tweeze._kernels import Builder, TensorType, Value, dynamic, get_kernel
from tweeze._spans import SpansKind
from tweeze._strings import Strings

_PICKLE_VERSION = 1


class Vocabulary:
    """Strings for `lookup` to find, copied and hashed once, for every device.

    `keys` is a list or a column of strings. Of equal keys, the first is found.
    """

    def __init__(self, keys: Any) -> None:
        strings = Strings._wrap(_arrays.read_strings(keys, "Vocabulary: keys"))
        if strings.ndim != 1:
            raise ValueError(
                f"Vocabulary: keys must have rank 1, but the shape is {strings.shape}"
            )
        self._build(strings.pack())

    def _build(self, keys: Strings) -> None:
        spans = keys._spans
        slots, key_spans = get_kernel(_emit, "cpu", spans.kind)(*spans.arguments)
        self._keys = keys
        self._table = (slots, key_spans, spans.data)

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


def _emit(builder: Builder, kind: SpansKind) -> list[Value]:
    pairs = TensorType("i64", (DYNAMIC, 2))
    slots, spans, _ = builder.op(
        "tweeze.internal.build_table {}",
        [kind.emit(builder)],
        pairs,
        pairs,
        dynamic("i8", 1),
    )
    return [slots, spans]
