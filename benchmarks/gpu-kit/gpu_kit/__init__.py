"""Checks and times Tweeze on a machine that has only a GPU, Python and NumPy."""
