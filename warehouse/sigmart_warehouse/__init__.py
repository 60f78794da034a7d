"""Table declarations, the Parquet lake, publishing to DuckDB, and querying."""
