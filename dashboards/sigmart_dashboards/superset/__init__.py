"""A bundle that Apache Superset imports: a database, datasets, charts and a dashboard."""
