"""One unit of loading work: read files or a fetched release, and write Parquet."""
