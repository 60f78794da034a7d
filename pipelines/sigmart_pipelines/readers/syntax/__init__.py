"""Helpers for Python names, values, annotations and signatures, shared by all readers."""
