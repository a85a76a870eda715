"""Noticing which extents of a function's arguments change between its traces."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tweeze._core import DeviceArray
from tweeze._ir.program import Origin, Path
from tweeze._strings import Strings


class ShapeHistory:
    def __init__(self) -> None:
        # An extent is None once it has changed. Another type or rank needs another
        # trace anyway, and so starts anew.
        self._shapes: dict[tuple[Path, Any, int], list[int | None]] = {}

    def record(self, leaves: Mapping[Path, Any]) -> frozenset[Origin]:
        """Returns the extents that have ever changed, apart from the first ones."""
        varying = set()
        for path, value in leaves.items():
            if not isinstance(value, np.ndarray | DeviceArray | Strings):
                continue
            element = None if isinstance(value, Strings) else value.dtype.str
            known = self._shapes.setdefault(
                (path, element, value.ndim), list(value.shape)
            )
            for axis in range(1, value.ndim):
                if known[axis] != value.shape[axis]:
                    known[axis] = None
                    varying.add(Origin(path, axis))
        return frozenset(varying)
