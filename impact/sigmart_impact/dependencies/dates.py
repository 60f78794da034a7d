"""Finds when a project was last known to work, which decides the releases that it ran with."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from packaging.metadata import parse_email

from sigmart_pipelines.sources.git import last_commit_time
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name


def find_project_date(folders: Sequence[Path], index: Index) -> str | None:
    """Find the day, in UTC, on which an unpacked sdist was uploaded, or else of the last commit."""
    for folder in folders:
        with suppress(InputError, KeyError, ValueError):
            metadata, _ = parse_email(read_text(folder / "PKG-INFO"))
            is_private = any(
                classifier.startswith("Private ::")
                for classifier in metadata.get("classifiers", ())
            )
            pin = Pin(normalize_name(metadata["name"]), metadata["version"])
            if not is_private and (uploaded := index.released_at(pin)):
                return uploaded[:10]
    committed = last_commit_time(folders[0])
    return committed.date().isoformat() if committed else None
