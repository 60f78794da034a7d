"""The checks that need more than a row of the diff: both releases' classes, or a function's body.

`runner` runs the checks that find further causes. `weighing` then raises or lowers each finding,
with the help of `relevance`, `same_defaults` and `leftovers`.
"""
