"""Edits a project so that it behaves under the new release as it did under the old one.

`planning` is the entry point. `calls` and `names` compute edits, `evidence` decides whether an edit
is proven, and `files` applies edits to a file's bytes. An edit that is not proven has a `doubt`.
"""
