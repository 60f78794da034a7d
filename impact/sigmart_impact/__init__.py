"""Finds the lines of a project that use a library, and those that an upgrade affects.

`project` finds and parses the code, `dependencies` reads its versions, and `upgrades` decides which
releases to compare. `assessment` then runs the `scanner`, which evaluates the code with the types
in `model`, and `findings`, which joins the result to the changes and adds those of `checks`.
`fixes` turns findings into edits. For `usage`, `tables` turns a scan into rows, and `storing` and
`defs` commit them. The project's code is never imported or run.
"""
