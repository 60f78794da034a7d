"""Finds and reads inputs, flattens them to tables, and defines the Dagster assets."""
