"""Decides what must be read: expands the inputs, and skips those that are unchanged."""
