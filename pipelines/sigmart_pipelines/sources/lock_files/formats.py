"""Reads uv.lock, poetry.lock, pdm.lock, pylock.toml and Pipfile.lock."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from packaging.version import Version

from sigmart_pipelines.sources.index.links import FileLink, local_path, release_files
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import (
    PASS_LOCAL_COPY,
    PYPI,
    IndexOptions,
    Pin,
    PinFile,
)
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_Table = dict[str, Any]
_DIRECT_KEYS = ("git", "hg", "svn", "bzr", "path", "url", "file", "ref", "revision")
_REMEDY = "Regenerate it with the tool that created it."


class _LockedPackage(NamedTuple):
    name: str
    version: str | None  # None if it does not come from an index
    hashes: Iterable[str] = ()
    index_url: str | None = None
    marker: object = None
    source: object = None  # where it comes from, if not from an index
    own_folder: str | None = None  # if it is the project itself or a member of its workspace


def read_toml(path: Path) -> PinFile:
    """Read a lock file of uv, Poetry or PDM, or a pylock.toml."""
    return _read(path, lambda text: _toml_packages(tomllib.loads(text)))


def read_pipfile(path: Path) -> PinFile:
    """Read a Pipfile.lock."""
    return _read(path, lambda text: _pipenv_packages(json.loads(text)))


def _read(path: Path, packages: Callable[[str], Iterable[_LockedPackage]]) -> PinFile:
    found = PinFile()
    try:
        for package in packages(read_text(path)):
            name = normalize_name(package.name)
            if package.own_folder is not None:
                found.own_names.add(name)
                found.own_folders.add(path.parent / package.own_folder)
            elif package.version is None:
                reason = "is not from a package index, so it is not fetched. " + PASS_LOCAL_COPY
                found.skip(str(path), f"{package.name} {reason}")
                found.add_direct(name, package.source)
            else:
                version, hashes = Version(package.version), map(str.lower, package.hashes)
                options, marker = _options_for(package.index_url, path), str(package.marker or "")
                found.pins.append(Pin(name, str(version), frozenset(hashes), options, marker))
    except ValueError as error:
        raise InputError(path, f"not a readable lock file ({error})", _REMEDY) from error
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(path, "this lock file format is not supported", _REMEDY) from error
    found.pins = list(dict.fromkeys(found.pins))
    return found


def _options_for(index: str | None, lock: Path) -> IndexOptions:
    """Build the options for a locked index. PyPI means the user's indexes, which may mirror it."""
    if not index or index.rstrip("/") in (PYPI, "https://pypi.python.org/simple"):
        return IndexOptions()
    if index.startswith("${") or ("://" in index and not local_path(index)):
        return IndexOptions(index=index)
    # The folder may hold the files directly or have a subfolder per project, so try both.
    folder = str(local_path(index) or lock.parent / index)
    return IndexOptions(index=folder, find_links=(folder,))


def _toml_packages(lock: _Table) -> Iterator[_LockedPackage]:
    if "lock-version" in lock:
        if not lock["lock-version"].startswith("1."):
            raise ValueError(f"lock-version {lock['lock-version']} is not supported")
        return _pylock_packages(lock)
    if "requires-python" in lock:
        if lock.get("version") != 1:
            raise ValueError(f"version {lock.get('version')} of uv's format is not supported")
        return _uv_packages(lock)
    if lock.get("metadata", {}).keys() & {"content-hash", "content_hash"}:
        return _poetry_packages(lock)
    # Cargo.lock looks similar, and fetching its names would load unrelated projects.
    raise ValueError("it does not belong to a Python project, or it is incomplete")


def _files(package: _Table) -> list[_Table]:
    return [*package.get("wheels", []), *filter(None, [package.get("sdist")])]


def _uv_packages(lock: _Table) -> Iterator[_LockedPackage]:
    for package in lock.get("package", []):
        name, source = package["name"], package["source"]
        if "registry" in source:
            hashes = [file["hash"] for file in _files(package) if "hash" in file]
            marker = package.get("resolution-markers")
            yield _LockedPackage(name, package["version"], hashes, source["registry"], marker)
        else:
            folder = source.get("editable") or source.get("virtual")
            yield _LockedPackage(name, None, source=source, own_folder=folder)


def _pylock_packages(lock: _Table) -> Iterator[_LockedPackage]:
    for package in lock["packages"]:
        name, files, marker = package["name"], _files(package), package.get("marker")
        if source := package.get("vcs") or package.get("directory") or package.get("archive"):
            folder = source.get("path", ".") if source.get("editable") else None
            yield _LockedPackage(name, None, source=source, own_folder=folder)
        else:
            hashes = [f"{k}:{v}" for file in files for k, v in file.get("hashes", {}).items()]
            version = package.get("version") or _version_of(name, files)
            index = package.get("index") or _folder(files)
            yield _LockedPackage(name, version, hashes, index, marker)


def _version_of(name: str, files: list[_Table]) -> str | None:
    """Take the version from the file names, since pylock.toml may omit it."""
    paths = (
        file.get("name") or file.get("path") or unquote(urlsplit(file["url"]).path)
        for file in files
    )
    links = [FileLink(posixpath.basename(path), "") for path in paths]
    return next((str(file.version) for file in release_files(normalize_name(name), links)), None)


def _folder(files: list[_Table]) -> str | None:
    """Find the folder of the files that the lock file refers to by path."""
    return next((posixpath.dirname(file["path"]) or "." for file in files if "path" in file), None)


def _poetry_packages(lock: _Table) -> Iterator[_LockedPackage]:
    """Read Poetry's format, or PDM's, which differs only in how it marks a package's source."""
    older_files = lock["metadata"].get("files", {})
    for package in lock.get("package", []):
        name, source = package["name"], package.get("source", {})
        if source.get("type", "legacy") != "legacy" or _direct_source(package):
            yield _LockedPackage(name, None, source=source or _direct_source(package))
        else:
            older = older_files.get(name) or older_files.get(f"{name} {package['version']}", [])
            hashes = [file["hash"] for file in package.get("files", older)]
            marker = package.get("markers") or package.get("marker")
            yield _LockedPackage(name, package["version"], hashes, source.get("url"), marker)


def _pipenv_packages(lock: _Table) -> Iterator[_LockedPackage]:
    indexes = {
        # Pipenv expands $NAME like ${NAME}, so it must not be taken for a password.
        source.get("name"): re.sub(r"(?:^|(?<=[/:]))\$(\w+)(?=[:@/]|$)", r"${\1}", source["url"])
        for source in lock.pop("_meta").get("sources", [])
    }
    first = next(iter(indexes.values()), None)
    for group in lock.values():
        for name, package in group.items():
            source = _direct_source(package)
            version = None if source else package.get("version", "").lstrip("=") or None
            index = indexes.get(package.get("index"), first)
            yield _LockedPackage(name, version, package.get("hashes", []), index, source=source)


def _direct_source(package: _Table) -> _Table:
    """Take the keys by which PDM and Pipenv name a repository, path or URL."""
    return {key: package[key] for key in _DIRECT_KEYS if key in package}
