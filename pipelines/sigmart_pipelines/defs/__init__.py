"""Dagster assets, checks and automation. The work itself is done by plain functions."""
