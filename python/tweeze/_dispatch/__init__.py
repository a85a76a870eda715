"""From a call to a plan for `_core.Dispatcher`, which then serves its like."""
