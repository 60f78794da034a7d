"""Parses JSON as people save it: in any Unicode encoding, below a title, or as JSON Lines."""

import json
import re
from typing import Any

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.text import decode_text

_JSON_START = re.compile(r'(?:^|(?<=\r))[ \t]*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[\[{"\]]|\Z))', re.M)
_MAX_TITLE = 4096
# Ignored between and after documents: a second file's byte order mark, a Markdown code fence, or an
# end-of-file character.
_FILLER = re.compile(r"(?:[\s\ufeff\0\x1a\x1e]++|```(?:json)?)*+")


def _find_json_start(text: str) -> int | None:
    start = _JSON_START.search(text, 0, _MAX_TITLE)
    # A zero byte before it means a binary file that holds some JSON, such as a tar archive.
    return start.start() if start and "\0" not in text[: start.start()] else None


def json_start(head: bytes) -> bytes:
    """Return `head` as UTF-8 from where its JSON begins. Empty if it has no JSON."""
    text = decode_text(head, errors="replace")
    start = _find_json_start(text)
    return b"" if start is None else text[start:].lstrip().encode()


def read_title(head: bytes) -> str:
    """Return the text that precedes the JSON."""
    text = decode_text(head, errors="replace")
    return text[: _find_json_start(text) or 0].strip()


def load_json(data: bytes, origin: str, remedy: str, *, exact_integers: bool = False) -> Any:
    """Parse a file that holds exactly one JSON document.

    Unless `exact_integers` is set, integers beyond 64 bits become floats.
    """
    documents = load_documents(data, origin, remedy, exact_integers=exact_integers)
    if len(documents) > 1:
        raise InputError(origin, f"expected one JSON document, found {len(documents)}", remedy)
    return documents[0]


def load_documents(
    data: bytes, origin: str, remedy: str, *, exact_integers: bool = False
) -> list[Any]:
    """Parse every JSON document in a file, which may be JSON Lines or concatenated files."""
    if not exact_integers:
        import orjson  # imported late, because a run with nothing to do parses no files

        try:
            return [orjson.loads(data)]
        except orjson.JSONDecodeError:
            pass  # the json module also accepts NaN and Infinity, and has better errors
    try:
        text = decode_text(data, errors="surrogatepass")
        documents = _parse(text, _find_json_start(text) or 0)
    except json.JSONDecodeError as error:
        raise InputError(origin, _describe_error(error), remedy) from error
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid {error.encoding.upper()}"
        raise InputError(origin, cause, "Save the file as UTF-8.") from error
    except RecursionError as error:
        raise InputError(origin, "the JSON is nested too deeply", remedy) from error
    except ValueError as error:
        raise InputError(origin, "the JSON has a number too long to read", remedy) from error
    except MemoryError as error:
        raise InputError(origin, "the JSON does not fit in memory", remedy) from error
    if not documents:
        raise InputError(origin, "the file is empty", remedy)
    return documents


def _parse(text: str, position: int) -> list[Any]:
    decoder = json.JSONDecoder()
    documents = []
    while (filler := _FILLER.match(text, position)) and filler.end() < len(text):
        document, position = decoder.raw_decode(text, filler.end())
        documents.append(document)
    return documents


def _describe_error(error: json.JSONDecodeError) -> str:
    place = f"line {error.lineno}, column {error.colno}"
    rest = error.doc[error.pos : error.pos + 200].strip()
    is_at_end = error.pos > 0 and len(rest) < 6 and not rest.endswith(("]", "}"))
    if is_at_end or error.msg.startswith("Unterminated"):
        return f"the JSON is cut off at {place}"
    if rest.startswith(("//", "/*", "#")):
        return f"not valid JSON: a comment at {place}"
    if rest.startswith("'"):
        return f"not valid JSON: a single quote at {place}"
    before = error.doc[max(error.pos - 200, 0) : error.pos].rstrip()
    if "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("]", "}"))):
        return f"not valid JSON: a comma before the closing bracket at {place}"
    return f"not valid JSON at {place}"
