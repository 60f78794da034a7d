"""Builds the DuckDB file from the lake, checks it, swaps it in, and repairs either of them."""
