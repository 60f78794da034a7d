"""The public Python functions, which `sigmart` exports.

Beside each one is the function that does its work and returns plain rows. The CLI calls that one,
and so does not pay for importing polars.
"""
