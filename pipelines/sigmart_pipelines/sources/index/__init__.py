"""Resolves requirements against the package index, and downloads wheels and sdists."""
