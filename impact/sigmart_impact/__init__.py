"""The call scanner: finds the lines of a project that use a library, and their arguments.

`project` finds and parses the code, `scanner` evaluates it with the types in `model`, `tables`
turns the result into rows, and `storing` commits them to the lake. The project's code is never
imported or run.
"""
