"""Read-only access to the published DuckDB file."""
