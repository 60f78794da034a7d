"""Builds the DuckDB file from the lake, checks it, and swaps it in."""
