"""Building IR: the one tracer, which serves eager ops and `jit` alike."""
