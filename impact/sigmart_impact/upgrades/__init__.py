"""Decides which releases to compare, and for which files.

`planner` plans a named upgrade, `bumps` a change of the version files, and `imported` the way to
the latest releases. `version_changes` pairs the pins before and after a change, and `releases`
loads them.
"""
