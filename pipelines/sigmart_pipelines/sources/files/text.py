"""JSON as people save it: in any usual encoding, under a title, or one document to a line."""

import codecs
import json
import re
from typing import Any

from sigmart_warehouse.core.errors import InputError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, which it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Without a BOM, the zero bytes of the first characters tell.
_ZEROS = {
    re.compile(rb"([^\0]\0\0\0){2}"): "utf-32-le",
    re.compile(rb"(\0\0\0[^\0]){2}"): "utf-32-be",
    re.compile(rb"([^\0]\0){4}"): "utf-16-le",
    re.compile(rb"(\0[^\0]){4}"): "utf-16-be",
}
_JSON_START = re.compile(rb'(?:^|(?<=\r))[ \t]*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[\[{"\]]|\Z))', re.M)
_TITLE_BYTES = 4096
# Between and after documents: a second file's BOM, a Markdown fence, an end-of-file mark.
_FILLER = re.compile(r"(?:[\s\ufeff\0\x1a\x1e]++|```(?:json)?)*+")
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


def _as_utf8(data: bytes) -> bytes:
    encodings = [name for bom, name in _BOMS.items() if data.startswith(bom)]
    encodings += [name for zeros, name in _ZEROS.items() if zeros.match(data)]
    if encodings:
        data = data.decode(encodings[0], errors="replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _start_of_json(data: bytes) -> int | None:
    start = _JSON_START.search(data, 0, _TITLE_BYTES)
    # A zero byte before it means a binary file that holds some JSON, such as a tar archive.
    return start.start() if start and b"\0" not in data[: start.start()] else None


def json_start(head: bytes) -> bytes:
    """The start of a file from where its JSON begins, as UTF-8. Empty if it has none."""
    head = _as_utf8(head)
    start = _start_of_json(head)
    return b"" if start is None else head[start:].lstrip()


def read_title(head: bytes) -> str:
    """The text above the JSON."""
    head = _as_utf8(head)
    return head[: _start_of_json(head) or 0].decode(errors="replace").strip()


def load_json(data: bytes, origin: str, remedy: str, *, exact_integers: bool = False) -> Any:
    """The one document in a file. Without `exact_integers`, those past 64 bits become floats."""
    documents = load_documents(data, origin, remedy, exact_integers=exact_integers)
    if len(documents) > 1:
        raise InputError(origin, f"it holds {len(documents)} JSON documents, not one", remedy)
    return documents[0]


def load_documents(
    data: bytes, origin: str, remedy: str, *, exact_integers: bool = False
) -> list[Any]:
    """All documents in a file: several in JSON Lines, or in files that were joined."""
    if not exact_integers:
        import orjson  # not at the top: a run with nothing to do lists files, and parses none

        try:
            return [orjson.loads(data)]
        except orjson.JSONDecodeError:
            pass  # json also takes NaN and Infinity, and says better what is wrong
    try:
        data = _as_utf8(data)
        start = len(_decoded(data[: _start_of_json(data) or 0]))
        documents = _parse(_decoded(data), start)
    except json.JSONDecodeError as error:
        raise InputError(origin, _describe(error), remedy) from error
    except UnicodeDecodeError as error:
        cause = f"not text in one encoding (byte {error.start} is not UTF-8)"
        raise InputError(origin, cause, remedy) from error
    except RecursionError as error:
        raise InputError(origin, "the JSON is nested too deeply", remedy) from error
    except ValueError as error:
        raise InputError(origin, "it holds a number too long to read", remedy) from error
    except MemoryError as error:
        raise InputError(origin, "its JSON does not fit in memory", remedy) from error
    if not documents:
        raise InputError(origin, "the file is empty", remedy)
    return documents


def _decoded(data: bytes) -> str:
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


def _describe(error: json.JSONDecodeError) -> str:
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
