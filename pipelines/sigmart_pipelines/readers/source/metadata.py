"""The name and version that packaging files state."""

import csv
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_HEADER = re.compile(r"^(Name|Version):[ \t]*(\S+)", re.MULTILINE | re.IGNORECASE)


class Release(NamedTuple):
    distribution: str | None = None
    version: str | None = None


def text_of(entry: Entry | None) -> str:
    """Empty if it cannot be read: the code is worth loading without its label."""
    try:
        return entry.read().decode("utf-8-sig", errors="replace") if entry else ""
    except InputError:
        return ""


def stated_release(metadata: str) -> Release:
    """From a METADATA or PKG-INFO file."""
    headers = metadata.replace("\r", "").partition("\n\n")[0]
    fields = {key.lower(): value for key, value in reversed(_HEADER.findall(headers))}
    return Release(normalize_name(fields.get("name", "")) or None, fields.get("version"))


def checkout_release(pyproject: str) -> Release:
    """Without a version: a working tree is not the release whose number it still carries."""
    try:
        name = tomllib.loads(pyproject)["project"]["name"]
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return Release()
    return Release(normalize_name(name) if isinstance(name, str) else None)


def recorded_files(record: str) -> set[str]:
    """The paths that a RECORD file lists."""
    try:
        return {row[0] for row in csv.reader(record.splitlines()) if row}
    except csv.Error:
        return set()


def installed_release(root: str, file: str) -> Release:
    """From the dist-info folder in `root` that lists `file`, for a package that was named alone."""
    for record in sorted(Path(root).glob("*.dist-info/RECORD")):
        try:
            listing = record.read_text("utf-8", errors="replace")
            if file in listing and file in recorded_files(listing):
                metadata = record.with_name("METADATA").read_text("utf-8", errors="replace")
                return stated_release(metadata)
        except OSError:
            continue
    return Release()
