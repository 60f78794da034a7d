"""Finds and parses the Python files and notebooks of the project being scanned."""
