"""Which files are mypy records, and which cache each came from."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sigmart_pipelines.inputs.entry import Entry
from sigmart_pipelines.inputs.text import split_title
from sigmart_pipelines.reading import Bundle

_IS_RECORD = re.compile(rb'\s*\{.*?"\.class"\s*:\s*"MypyFile"', re.DOTALL)
_MODULE_NAME = re.compile(rb'"_fullname"\s*:\s*"([^"\\]+)"')
_IN_CACHE = re.compile(r"(.*)/\d+\.\d+/(.+?)(?:/__init__)?\.data\.json")
_SIDE_FILE = re.compile(r".*(\.(meta|meta_ex|deps|err)|/@plugins_snapshot)\.json")
_PATH_IN_TITLE = re.compile(r"[^\n]*?([^\s:=`'\"#*][^\n:=`'\"]*\.data\.json)")


class Record(NamedTuple):
    cache: str
    module: str
    entry: Entry


def claim(entries: Sequence[Entry]) -> Iterator[Bundle]:
    caches = defaultdict(list)
    side_files = []
    for entry in entries:
        if _SIDE_FILE.fullmatch(entry.path):
            side_files.append(entry)
        elif record := _identify(entry):
            caches[record.cache].append(entry)
    for cache, members in caches.items():
        beside = [each for each in side_files if each.path.startswith(f"{cache}/")]
        is_part = any(each.is_named for each in members)
        yield Bundle(cache, (*members, *beside), is_part)


def newest_records(bundle: Bundle) -> list[Record]:
    """One record for each module: a cache keeps them for every Python that was ever checked."""
    entries = [each for each in bundle.entries if not _SIDE_FILE.fullmatch(each.path)]
    records = filter(None, map(_identify, sorted(entries, key=lambda each: each.modified)))
    return sorted({record.module: record for record in records}.values(), key=lambda r: r.module)


def _identify(entry: Entry) -> Record | None:
    title, head = split_title(entry.head)
    folder = posixpath.dirname(entry.path)
    path = entry.path
    if title and (original := _PATH_IN_TITLE.match(title.replace("\\", "/"))):
        path = posixpath.normpath(posixpath.join(folder, original[1]))
    in_cache = _IN_CACHE.fullmatch(path)
    if _IS_RECORD.match(head) and (name := _MODULE_NAME.search(head)):
        module = name[1].decode(errors="replace")
    elif in_cache:  # too damaged to tell, but its place says what it was
        module = in_cache[2].replace("/", ".")
    else:
        return None
    if in_cache:
        return Record(in_cache[1], module, entry)
    own_path = re.escape(module.replace(".", "/"))
    under_root = re.fullmatch(rf"(.*)/{own_path}(?:/__init__)?\.data\.json", path)
    return Record(under_root[1] if under_root else folder, module, entry)
