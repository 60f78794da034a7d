"""Finds out which releases a project uses, so that `impact` needs no versions from the user.

`version_files` finds the files that state versions, and `manifests` and `environments` read those
that are not lock files. `copies` reads them from a pipe or a git ref. `providers` matches the
code's imports to distributions. `dates` dates a project that pins nothing.
"""
