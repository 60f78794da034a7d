"""The checks that need more than a row of the diff: both releases' classes, or a function's body.

`subclasses`, `settings` and `values` find further causes. `relevance` finds the changed defaults
that nothing after the call can read.
"""
