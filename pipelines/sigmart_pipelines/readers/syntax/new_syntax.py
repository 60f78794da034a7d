"""Rewrites syntax that is newer than the running Python, so that `ast` can read it.

LibCST parses every version of Python. It is slow, so it runs only on code that `ast` rejects.
"""

import re

_MAX_LENGTH = 2_000_000
_MAX_NESTING = 100  # LibCST's native parser recurses, and a deeper file could overflow its stack
_BRACKET = re.compile(r"[][(){}]")


def rewrite_new_syntax(source: str) -> str | None:
    """Return equivalent code for Python 3.11, on the same lines. None if it is not valid."""
    if len(source) > _MAX_LENGTH or _is_too_deep(source):
        return None
    from sigmart_pipelines.readers.syntax.older_syntax import rewrite  # LibCST is slow to import

    return rewrite(source)


def _is_too_deep(source: str) -> bool:
    depth = 0
    for bracket in _BRACKET.findall(source):
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        if depth > _MAX_NESTING:
            return True
    return False
