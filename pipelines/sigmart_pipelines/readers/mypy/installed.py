"""Identifies the release that a cache describes, if the checked files are still installed."""

import csv
import hashlib
import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.readers.mypy.store import Meta

_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256"}  # by the length of the hash
_FIELD = re.compile(r"^(Name|Version): *(\S+)", re.MULTILINE)


class InstalledDistribution(NamedTuple):
    """The name and version of an installed distribution."""

    distribution: str
    version: str


class DistributionFinder:
    """Matches cached modules to installed distributions, scanning each site-packages once."""

    def __init__(self, cache_folder: str) -> None:
        self._project = os.path.dirname(cache_folder)  # by default, the folder in which mypy ran
        self._file_lists = cache(_read_record_files)

    def find_distribution(self, metas: list[Meta]) -> InstalledDistribution | None:
        """Find the one distribution that installed all these modules, if none has changed since.

        Every module is checked, because a single file often stays the same between releases.
        """
        places = [self._locate(meta) for meta in metas]
        sites = {place[0] if place else "" for place in places}
        if len(sites) != 1 or not (site := sites.pop()):
            return None
        files = [place[1] for place in places if place]
        try:
            owners = [
                folder
                for folder, listing in self._file_lists(site).items()
                if files[0] in listing and _parse_record_file(listing).issuperset(files)
            ]
            if len(owners) != 1 or not all(map(_is_unchanged, [site] * len(files), files, metas)):
                return None
            header = (owners[0] / "METADATA").read_text("utf-8", "replace").partition("\n\n")[0]
            fields = dict(_FIELD.findall(header))
            return InstalledDistribution(fields["Name"], fields["Version"])
        except (OSError, KeyError, ValueError, csv.Error):
            return None

    def _locate(self, meta: Meta) -> tuple[str, str] | None:
        """Return the import root and the relative path. None for an `x-stubs` package."""
        stem, suffix = os.path.splitext(os.path.join(self._project, meta.source).replace("\\", "/"))
        own_path = meta.module.replace(".", "/")
        for file in (own_path, f"{own_path}/__init__"):
            if stem.endswith(f"/{file}"):
                return stem.removesuffix(file), file + suffix
        return None


def _read_record_files(site: str) -> dict[Path, str]:
    """Read the RECORD file of each distribution in a site-packages folder."""
    records = Path(site).glob("*.dist-info/RECORD")
    return {
        record.parent: record.read_text("utf-8", "replace")
        for record in records
        if record.is_file()
    }


def _parse_record_file(listing: str) -> set[str]:
    return {row[0] for row in csv.reader(listing.splitlines()) if row}


def _is_unchanged(site: str, file: str, meta: Meta) -> bool:
    path = site + file
    if not os.path.isfile(path) or os.path.getsize(path) != meta.size:
        return False
    with open(path, "rb") as source:
        digest = hashlib.new(_ALGORITHMS[len(meta.hash)], source.read(), usedforsecurity=False)
    return digest.hexdigest() == meta.hash
