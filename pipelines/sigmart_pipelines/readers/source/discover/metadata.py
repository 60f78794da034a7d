"""Reads the distribution name and version from packaging metadata."""

import csv
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.core.text import decode_text

_HEADER = re.compile(r"^(Name|Version):[ \t]*(\S+)", re.MULTILINE | re.IGNORECASE)


class PackageMetadata(NamedTuple):
    """The distribution name and version of a package. Either is None if unknown."""

    distribution: str | None = None
    version: str | None = None


def read_text(entry: Entry | None) -> str:
    """Read a metadata file. An unreadable one counts as empty, so that the code still loads."""
    try:
        return decode_text(entry.read(), errors="replace") if entry else ""
    except InputError:
        return ""


def parse_core_metadata(metadata: str) -> PackageMetadata:
    """Parse a METADATA or PKG-INFO file."""
    headers = metadata.replace("\r", "").partition("\n\n")[0]
    fields = {key.lower(): value for key, value in reversed(_HEADER.findall(headers))}
    return PackageMetadata(normalize_name(fields.get("name", "")) or None, fields.get("version"))


def parse_pyproject(pyproject: str) -> PackageMetadata:
    """Parse the name only: a working tree may differ from the release whose version it has."""
    try:
        name = tomllib.loads(pyproject)["project"]["name"]
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return PackageMetadata()
    return PackageMetadata(normalize_name(name) if isinstance(name, str) else None)


def parse_record_file(record: str) -> set[str]:
    """Return the paths that a RECORD file lists."""
    try:
        return {row[0] for row in csv.reader(record.splitlines()) if row}
    except csv.Error:
        return set()


def find_installed_metadata(root: str, file: str) -> PackageMetadata:
    """Read the metadata of the distribution in the folder `root` that installed `file`."""
    for record in sorted(Path(root).glob("*.dist-info/RECORD")):
        try:
            listing = record.read_text("utf-8", errors="replace")
            if file in listing and file in parse_record_file(listing):
                metadata = record.with_name("METADATA").read_text("utf-8", errors="replace")
                return parse_core_metadata(metadata)
        except OSError:
            continue
    return PackageMetadata()
