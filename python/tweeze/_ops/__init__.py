"""The public ops, in a file for each family."""

# It has no public name, but strings need it.
from tweeze._ops import storage

__all__ = ["storage"]
