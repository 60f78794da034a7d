"""From a reader's records to one polars frame for each table."""
