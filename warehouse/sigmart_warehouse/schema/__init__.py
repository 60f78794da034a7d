"""The declarations of the tables, and the catalog of the SQL files."""
