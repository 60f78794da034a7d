"""Parses JSON as people save it: in any common encoding, below a title, or as JSON Lines."""

import codecs
import json
import re
from typing import Any

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.text import decode_text

_JSON_START = re.compile(rb'(?:^|(?<=\r))[ \t]*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[\[{"\]]|\Z))', re.M)
_TITLE_BYTES = 4096
# Ignored between and after documents: a second file's byte order mark, a Markdown code fence, or an
# end-of-file character.
_FILLER = re.compile(r"(?:[\s\ufeff\0\x1a\x1e]++|```(?:json)?)*+")
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


def _to_utf8(data: bytes) -> bytes:
    if not json.detect_encoding(data).startswith("utf-8"):  # UTF-8 is left as bytes, for speed
        data = decode_text(data, errors="replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _find_json_start(data: bytes) -> int | None:
    start = _JSON_START.search(data, 0, _TITLE_BYTES)
    # A zero byte before it means a binary file that holds some JSON, such as a tar archive.
    return start.start() if start and b"\0" not in data[: start.start()] else None


def json_start(head: bytes) -> bytes:
    """Return `head` as UTF-8 from where its JSON begins. Empty if it has no JSON."""
    head = _to_utf8(head)
    start = _find_json_start(head)
    return b"" if start is None else head[start:].lstrip()


def read_title(head: bytes) -> str:
    """Return the text that precedes the JSON."""
    head = _to_utf8(head)
    return head[: _find_json_start(head) or 0].decode(errors="replace").strip()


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
        data = _to_utf8(data)
        start = len(_decode_utf8_or_ansi(data[: _find_json_start(data) or 0]))
        documents = _parse(_decode_utf8_or_ansi(data), start)
    except json.JSONDecodeError as error:
        raise InputError(origin, _describe_error(error), remedy) from error
    except UnicodeDecodeError as error:
        cause = f"the file mixes text encodings (byte {error.start} is not UTF-8)"
        raise InputError(origin, cause, remedy) from error
    except RecursionError as error:
        raise InputError(origin, "the JSON is nested too deeply", remedy) from error
    except ValueError as error:
        raise InputError(origin, "the JSON has a number too long to read", remedy) from error
    except MemoryError as error:
        raise InputError(origin, "the JSON does not fit in memory", remedy) from error
    if not documents:
        raise InputError(origin, "the file is empty", remedy)
    return documents


def _decode_utf8_or_ansi(data: bytes) -> str:
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        if _UTF8_LETTER.search(data):
            raise
        return data.decode("cp1252")  # what Windows editors call ANSI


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
