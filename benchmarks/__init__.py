"""The measurements behind docs/internals/performance.md. Run them with `make bench`."""
