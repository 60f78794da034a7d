"""uv.lock, poetry.lock, pdm.lock, pylock.toml and Pipfile.lock."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from packaging.version import Version

from sigmart_pipelines.sources.index.links import Link, local_path, release_files
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import PYPI, Pin, PinFile, Sources
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_Table = dict[str, Any]
_NOT_FROM_INDEX = {"git", "hg", "svn", "bzr", "path", "url", "file"}  # PDM's and Pipenv's keys
_REMEDY = "Write it again with the tool that made it."


class _Locked(NamedTuple):
    name: str
    version: str | None  # None if it does not come from an index
    hashes: Iterable[str] = ()
    index_url: str | None = None


def read_toml(path: Path) -> PinFile:
    return _read(path, lambda text: _toml_packages(tomllib.loads(text)))


def read_pipfile(path: Path) -> PinFile:
    return _read(path, lambda text: _pipenv(json.loads(text)))


def _read(path: Path, packages: Callable[[str], Iterable[_Locked]]) -> PinFile:
    found = PinFile()
    try:
        for each in packages(read_text(path)):
            if each.version is None:
                reason = "is not from an index, so it is not fetched. Give its wheel or folder."
                found.skip(str(path), f"{each.name} {reason}")
                continue
            hashes = frozenset(map(str.lower, each.hashes))
            version = str(Version(each.version))
            found.pins.append(
                Pin(normalize_name(each.name), version, hashes, _at(each.index_url, path))
            )
    except ValueError as error:
        raise InputError(path, f"not a readable lock file ({error})", _REMEDY) from error
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(path, "not a lock file of a form that sigmart reads", _REMEDY) from error
    found.pins = list(dict.fromkeys(found.pins))
    return found


def _at(index: str | None, lock: Path) -> Sources:
    """A release locked to PyPI comes from the user's indexes, which may mirror it."""
    if not index or index.rstrip("/") in (PYPI, "https://pypi.python.org/simple"):
        return Sources()
    if index.startswith("${") or ("://" in index and not local_path(index)):
        return Sources(index=index)
    # A lock does not say whether a folder holds the files, or a folder for each project.
    folder = str(local_path(index) or lock.parent / index)
    return Sources(index=folder, find_links=(folder,))


def _toml_packages(lock: _Table) -> Iterator[_Locked]:
    if "lock-version" in lock:
        if not lock["lock-version"].startswith("1."):
            raise ValueError(f"lock-version {lock['lock-version']} is not known")
        return _pylock(lock)
    if "requires-python" in lock:
        if lock.get("version") != 1:
            raise ValueError(f"version {lock.get('version')} of uv's format is not known")
        return _uv(lock)
    if lock.get("metadata", {}).keys() & {"content-hash", "content_hash"}:
        return _poetry(lock)
    # Cargo's is laid out alike, and its names would fetch strangers.
    raise ValueError("it is not that of a Python project, or it is cut off")


def _files(package: _Table) -> list[_Table]:
    return [*package.get("wheels", []), *filter(None, [package.get("sdist")])]


def _uv(lock: _Table) -> Iterator[_Locked]:
    for package in lock.get("package", []):
        source = package["source"]
        if "registry" in source:
            hashes = [each["hash"] for each in _files(package) if "hash" in each]
            yield _Locked(package["name"], package["version"], hashes, source["registry"])
        elif not source.keys() & {"editable", "virtual"}:  # those are the project itself
            yield _Locked(package["name"], None)


def _pylock(lock: _Table) -> Iterator[_Locked]:
    for package in lock["packages"]:
        if files := _files(package):
            hashes = [f"{k}:{v}" for each in files for k, v in each.get("hashes", {}).items()]
            version = package.get("version") or _version_of(package["name"], files)
            yield _Locked(package["name"], version, hashes, package.get("index") or _folder(files))
        elif not package.get("directory", {}).get("editable"):
            is_direct = package.keys() & {"vcs", "directory", "archive"}
            yield _Locked(package["name"], None if is_direct else package.get("version"))


def _version_of(name: str, files: list[_Table]) -> str | None:
    """A pylock may leave it to the names of the files."""
    paths = (e.get("name") or e.get("path") or unquote(urlsplit(e["url"]).path) for e in files)
    links = [Link(posixpath.basename(each), "") for each in paths]
    return next((str(each.version) for each in release_files(normalize_name(name), links)), None)


def _folder(files: list[_Table]) -> str | None:
    """Of files that are kept with the lock."""
    return next((posixpath.dirname(each["path"]) or "." for each in files if "path" in each), None)


def _poetry(lock: _Table) -> Iterator[_Locked]:
    """Also PDM's, which tells a package's source by keys of its own."""
    older_files = lock["metadata"].get("files", {})
    for package in lock.get("package", []):
        name, source = package["name"], package.get("source", {})
        if source.get("type", "legacy") != "legacy" or package.keys() & _NOT_FROM_INDEX:
            yield _Locked(name, None)
        else:
            older = older_files.get(name) or older_files.get(f"{name} {package['version']}", [])
            hashes = [each["hash"] for each in package.get("files", older)]
            yield _Locked(name, package["version"], hashes, source.get("url"))


def _pipenv(lock: _Table) -> Iterator[_Locked]:
    indexes = {
        # Pipenv fills in $NAME as it does ${NAME}, so it is no password.
        each.get("name"): re.sub(r"(?:^|(?<=[/:]))\$(\w+)(?=[:@/]|$)", r"${\1}", each["url"])
        for each in lock.pop("_meta").get("sources", [])
    }
    first = next(iter(indexes.values()), None)
    for group in lock.values():
        for name, package in group.items():
            is_direct = package.keys() & _NOT_FROM_INDEX
            version = None if is_direct else package.get("version", "").lstrip("=") or None
            index = indexes.get(package.get("index"), first)
            yield _Locked(name, version, package.get("hashes", []), index)
