"""Converts a reader's records to one polars frame per table."""
