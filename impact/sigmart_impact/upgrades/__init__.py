"""Decides which releases to compare, and for which files.

`planner` is the entry point. `version_changes` pairs the pins of a project before and after a
change, and `releases` loads them.
"""
