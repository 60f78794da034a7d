"""The call scanner: which lines of a project use a library, and with which arguments.

`files` and `documents` find and parse the code. `statements` and `expressions` walk each module
and function, keeping for every name what `values` can say about it; `members` and `invocation`
look those values up in the `library` and record `sites`. What one function learns for another
travels through the facts in `program`. `scan` drives it all. Nothing is imported or run.
"""
