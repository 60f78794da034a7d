"""Compare a library's `deprecations` rows with the warnings that it gives when it is called.

Usage: PYTHON scripts/missed_deprecations.py ROWS.json

PYTHON has the library installed, and needs nothing else. ROWS.json is the output of

    sigmart sql "SELECT public_name, param FROM deprecations
        UNION ALL SELECT public_name, '?' FROM names WHERE is_primary" --format json

Each name is looked up and called with placeholders, then once more for each optional parameter.
This runs the library's code, so use it only on libraries that you trust. Sockets, subprocesses and
changes to files are refused.
"""

import contextlib
import inspect
import io
import json
import os
import pkgutil
import re
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

_REFUSED = re.compile(r"socket\.|subprocess\.|shutil\.|webbrowser\.|os\.(?!listdir|scandir|\w+env)")
_NOTICE = re.compile(r"deprecat|will be removed", re.IGNORECASE)


class _Placeholder:
    """An argument that equals no default."""


def _refuse(event: str, arguments: tuple[Any, ...]) -> None:
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or _REFUSED.match(event):
        raise PermissionError(event)


def _time_out(*_: object) -> None:
    raise TimeoutError


def _notices(action: Callable[[], object], seconds: int = 2) -> set[str]:
    """Run the action, and return its deprecation messages, whether or not it then fails."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        signal.alarm(seconds)
        with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
            action()
        signal.alarm(0)
    return {str(w.message) for w in caught if _NOTICE.search(f"{w.category} {w.message}")}


def _observe(name: str) -> Iterator[tuple[str | None, str]]:
    """Yield each message, with the parameter that causes it."""
    parent = name.rpartition(".")[0]
    _notices(partial(pkgutil.resolve_name, parent), 60)  # the container's warnings are its own
    yield from ((None, text) for text in _notices(partial(pkgutil.resolve_name, name), 60))
    try:
        value = pkgutil.resolve_name(name)
        value = value.fget if isinstance(value, property) else value
        params = inspect.signature(value).parameters.values()
    except BaseException:
        return
    named = [param for param in params if "VAR" not in param.kind.name]
    required = {param.name: _Placeholder() for param in named if param.default is param.empty}
    always = _notices(partial(value, **required))
    yield from ((None, text) for text in always)
    for param in named:
        if param.name not in required:
            other = not param.default if isinstance(param.default, bool) else _Placeholder()
            texts = _notices(partial(value, **required, **{param.name: other})) - always
            yield from ((param.name, text) for text in texts)


def main() -> None:
    """Print one line for each deprecation that was observed."""
    rows = [(row["public_name"], row["param"]) for row in json.loads(Path(sys.argv[1]).read_text())]
    recorded = set(rows)
    signal.signal(signal.SIGALRM, _time_out)
    warnings.simplefilter("ignore")
    for library in {name.partition(".")[0] for name, _ in rows}:
        pkgutil.resolve_name(library)  # an import may need what the hook refuses
    sys.addaudithook(_refuse)
    for name in sorted(name for name, param in rows if param == "?" and "." in name):
        for param, message in dict(_observe(name)).items():
            verdict = "found" if (name, param) in recorded else "missed"
            print(verdict, name, param or "-", " ".join(message.split())[:150], flush=True)


if __name__ == "__main__":
    main()
