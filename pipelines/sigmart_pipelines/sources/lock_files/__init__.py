"""Reads the pinned releases from lock files and requirements files."""
