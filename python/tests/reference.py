"""The two ops, as plain Python."""

import numpy as np


class OutOfBoundsError(Exception):
    def __init__(self, position):
        self.position = position


def gather_nd(params, indices, batch_dims=0, out_of_bounds="error", zero=0):
    depth = indices.shape[-1]
    extents = params.shape[batch_dims : batch_dims + depth]
    shape = indices.shape[:-1] + params.shape[batch_dims + depth :]
    result = np.full(shape, zero, params.dtype)
    for position, at in enumerate(np.ndindex(indices.shape[:-1])):
        pairs = list(zip(indices[at].tolist(), extents, strict=True))
        if out_of_bounds == "clamp":
            pairs = [(max(0, min(i, n - 1)), n) for i, n in pairs]
        if out_of_bounds == "wrap":
            pairs = [(i + n if i < 0 else i, n) for i, n in pairs]
        if all(0 <= i < n for i, n in pairs):
            result[at] = params[at[:batch_dims] + tuple(i for i, _ in pairs)]
        elif out_of_bounds != "zero":
            raise OutOfBoundsError(position)
    return result


def substr(strings, pos, length, out_of_bounds="error"):
    """Counts characters in str and bytes in bytes."""
    strings, pos, length = np.broadcast_arrays(np.array(strings, object), pos, length)
    result = np.empty(strings.shape, object)
    for position, at in enumerate(np.ndindex(strings.shape)):
        string, start, size = strings[at], int(pos[at]), int(length[at])
        if abs(start) > len(string) and out_of_bounds == "error":
            raise OutOfBoundsError(position)
        result[at] = string[start:] if size < 0 else string[start:][:size]
    return result.tolist()
