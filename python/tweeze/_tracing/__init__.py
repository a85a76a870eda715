"""Turns calls on traced values into MLIR, for `jit` and for most eager functions.

Each operation becomes one op or one `linalg.generic`; the compiler fuses them.
"""
