"""Evaluates a project's code abstractly, to find where and how it uses a library.

`scan` is the entry point. `definitions`, `statements` and `expressions` walk each module and
function, and keep an abstract value for every name in a `Frame`. `members` and `invocation` look
those values up in the library and record call sites. `program` walks a function again when
something that it depends on has changed.
"""
