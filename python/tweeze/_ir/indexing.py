"""NumPy's rules for what stands between square brackets."""

from collections.abc import Sequence
from types import EllipsisType

from tweeze._ir import ops, views
from tweeze._ir.program import Program
from tweeze._ir.terms import Extent, Term
from tweeze._ir.views import Slice

# A Term is a mask, which covers as many dimensions as it has.
Item = Extent | Slice | Term | EllipsisType | None


def index(p: Program, term: Term, items: Sequence[Item]) -> Term:
    if sum(item is Ellipsis for item in items) > 1:
        p.fail(IndexError, "an index can have only one ellipsis")
    num_omitted = term.rank - sum(map(_count_dimensions, items))
    if num_omitted < 0:
        p.fail(IndexError, f"too many indices for an array of rank {term.rank}")

    basic: list[Extent | Slice | None] = []
    masks = []
    for item in items if Ellipsis in items else [*items, Ellipsis]:
        if isinstance(item, Term):
            masks.append((item, sum(not _is_integer(x) for x in basic)))
            basic += [Slice()] * item.rank
        elif isinstance(item, EllipsisType):
            basic += [Slice()] * num_omitted
        else:
            basic.append(item)
    part = views.subscript(p, term, basic)
    if not masks:
        return part

    (mask, axis), *others = masks
    if others:
        p.fail(TypeError, "tw.jit does not support two masks in one index; use &")
    if axis and _are_apart(items):
        p.fail(
            TypeError,
            "tw.jit does not support a slice between an integer and a mask; "
            "index twice",
        )
    return ops.select(p, part, mask, axis)


def _is_integer(item: Item) -> bool:
    return isinstance(item, int | str)


def _count_dimensions(item: Item) -> int:
    if isinstance(item, Term):
        return item.rank
    return item is not None and item is not Ellipsis


def _are_apart(items: Sequence[Item]) -> bool:
    """Returns whether NumPy would move the mask's dimension to the front."""
    places = [i for i, x in enumerate(items) if _is_integer(x) or isinstance(x, Term)]
    return places[-1] - places[0] >= len(places)
