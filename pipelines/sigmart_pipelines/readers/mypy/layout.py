"""Recognizes the files of mypy caches, and groups them by cache."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sigmart_pipelines.readers.interface import Bundle
from sigmart_pipelines.readers.mypy import binary, sqlite
from sigmart_pipelines.sources.files.archives import is_archive, without_compression_suffix
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import read_title

_CACHE_FILE = re.compile(r"\.(data|meta|meta_ex|deps|err)\.(json|ff)$", re.IGNORECASE)
_DATABASE = re.compile(r"cache(\.\d+)?\.db(-wal|-shm|-journal)?", re.IGNORECASE)
_UNDER_PYTHON = re.compile(r"(.*)/(?:2\.7|3\.\d+)/(.+)")
_PYTHON_FOLDER = re.compile(r"/(?:2\.7|3\.\d+)$")
_IS_RECORD = re.compile(rb'"\.class"\s*:\s*"(MypyFile|SymbolTable(Node)?)"')
_MODULE_NAME = re.compile(rb'"_fullname"\s*:\s*"([^"\\]+)"')
_PATH_IN_TITLE = re.compile(r"[^\n]*?([^\s:=`'\"#*][^\n:=`'\"]*\.data\.json)")


class CacheFile(NamedTuple):
    """The parts of a cache file's name, such as `shop/cart.data.json`."""

    stem: str  # the path without its two suffixes
    role: str  # data, meta and so on
    encoding: str  # json or ff


def parse_cache_path(path: str) -> CacheFile | None:
    """Split a cache file's path into its parts. None if it is not named like a cache file."""
    if not (match := _CACHE_FILE.search(path[-16:])):
        path = without_compression_suffix(path)
        match = _CACHE_FILE.search(path[-16:])
    return match and CacheFile(path[: -len(match[0])], match[1].lower(), match[2].lower())


def is_database(entry: Entry) -> bool:
    """Return whether the file is one of mypy's SQLite databases."""
    match = _DATABASE.fullmatch(posixpath.basename(entry.path))
    if match and _PYTHON_FOLDER.search(posixpath.dirname(entry.path)):
        return not match[2]  # trust the path, since the file may be damaged
    return sqlite.has_cache_table(entry.head)


def claim(entries: Sequence[Entry]) -> Iterator[Bundle]:
    """Yield a bundle for each mypy cache among the files."""
    files = {entry: parse_cache_path(entry.path) for entry in entries}
    described = {file.stem for file in files.values() if file and file.role == "meta"}
    caches = defaultdict(list)
    side_files = []
    for entry, file in files.items():
        if entry.path.lower().endswith((".gz", ".bz2", ".xz")) and is_archive(entry):
            continue  # its contents are claimed after unpacking
        place = _UNDER_PYTHON.fullmatch(entry.path)
        if place and file and (file.role != "data" or file.stem in described):
            caches[place[1]].append(entry)  # the usual case, which needs no file to be opened
        elif place and is_side_file(entry.path):
            caches[place[1]].append(entry)
        elif (file and file.role != "data") or is_side_file(entry.path):
            side_files.append(entry)
        elif is_database(entry):
            caches[_PYTHON_FOLDER.sub("", posixpath.dirname(entry.path))].append(entry)
        elif cache := _find_cache_folder(entry):
            caches[cache].append(entry)
    for cache, members in caches.items():
        beside = [side_file for side_file in side_files if side_file.path.startswith(f"{cache}/")]
        is_part = any(member.is_named for member in members)
        yield Bundle(cache, (*members, *beside), is_part)


def is_side_file(path: str) -> bool:
    """Return whether the file belongs to a cache but is neither a record nor a database."""
    return path.endswith(("/@plugins_snapshot.json", "-wal", "-shm"))


def peek_module_name(entry: Entry) -> str | None:
    """Read the module's name from the start of a record, without parsing all of it."""
    if name := binary.read_module_name(entry.head):
        return name
    match = _MODULE_NAME.search(entry.head) or _MODULE_NAME.search(entry.json_head)
    return match[1].decode(errors="replace") if match else None


def module_name_from_path(path: str) -> str | None:
    """Derive the module's name from the path, for a record too damaged to contain it."""
    file = parse_cache_path(path)
    place = file and _UNDER_PYTHON.fullmatch(file.stem)
    return place[2].removesuffix("/__init__").replace("/", ".") if place else None


def _find_cache_folder(entry: Entry) -> str | None:
    """Find the cache that a record belongs to. None if the file is not a module's record."""
    folder = posixpath.dirname(entry.path)
    path = entry.path
    is_record = binary.read_module_name(entry.head) or _IS_RECORD.search(entry.json_head)
    if is_record and (original := _PATH_IN_TITLE.match(read_title(entry.head).replace("\\", "/"))):
        path = posixpath.normpath(posixpath.join(folder, original[1]))
    file = parse_cache_path(path)
    module = peek_module_name(entry) if is_record else None
    if file and module:
        stem, own_path = file.stem.removesuffix("/__init__"), "/" + module.replace(".", "/")
        if stem.endswith(own_path):
            return _PYTHON_FOLDER.sub("", stem.removesuffix(own_path))
    elif file and (place := _UNDER_PYTHON.fullmatch(path)):
        return place[1]
    return folder if is_record or (file and file.encoding == "ff") else None
