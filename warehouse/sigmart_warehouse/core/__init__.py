"""Errors, the home folder, library names, versions and small helpers that every layer uses."""
