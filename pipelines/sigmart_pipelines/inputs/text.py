"""JSON as people save it."""

import json
import re
from typing import Any

import orjson

from sigmart_warehouse.errors import InputError

_JSON_START = re.compile(rb'^[ \t]*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[\[{"\]]|\Z))', re.MULTILINE)
_TITLE_BYTES = 2048


def split_title(data: bytes) -> tuple[str | None, bytes]:
    """The text above the JSON, if there is any, and the JSON."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    start = _JSON_START.search(data, 0, _TITLE_BYTES)
    if start is None or start.start() == 0:
        return None, data
    return data[: start.start()].decode(errors="replace").strip() or None, data[start.start() :]


def load_json(data: bytes, origin: str, remedy: str, *, exact_integers: bool = False) -> Any:
    """Parse a dump. Without `exact_integers`, those past 64 bits come back as floats."""
    _, body = split_title(data)
    if not body.strip():
        raise InputError(origin, "the file is empty", remedy)
    if not exact_integers:
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError:
            pass  # json also takes NaN and Infinity, and says better what is wrong
    try:
        return json.loads(body)
    except json.JSONDecodeError as error:
        line = error.lineno + data.count(b"\n") - body.count(b"\n")
        place = f"line {line}, column {error.colno}"
        is_cut = error.msg.startswith("Unterminated") or len(error.doc.rstrip()) - error.pos < 6
        if is_cut and _JSON_START.match(body):
            raise InputError(origin, f"the JSON is cut off at {place}", remedy) from error
        raise InputError(origin, f"not valid JSON at {place}", remedy) from error
    except UnicodeDecodeError as error:
        raise InputError(origin, "not JSON text in a Unicode encoding", remedy) from error
    except (RecursionError, ValueError) as error:
        raise InputError(origin, "the JSON is nested too deeply", remedy) from error
