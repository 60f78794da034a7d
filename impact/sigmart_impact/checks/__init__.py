"""The checks that need more than a row of the diff: both releases' classes, or a function's body.

Most modules find further causes, and `findings` runs them. `weighing` then raises or lowers each
finding, with the help of `relevance`, `same_defaults` and `leftovers`.
"""
