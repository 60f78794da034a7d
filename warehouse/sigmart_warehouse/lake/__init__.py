"""The lake: immutable Parquet files, the manifest that lists them, and where both are stored."""
