"""Turns what the user typed into an input: a path, a lake's address, or a requirement."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.core.libraries import distribution_to_fetch
from sigmart_warehouse.core.suggestions import closest_match
from sigmart_warehouse.lake.manifest import InputSpec

_REQUIREMENT = re.compile(
    r"(?P<name>[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[[\w\s,.-]*\])?\s*"
    r"(?P<range>\(?[=<>!~][^/\\]*)?",
    re.ASCII,
)
_ADDRESS = re.compile(r"(https?|s3)://[^\s/]+")
_FILE_ENDING = re.compile(
    r"\.(jsonl?|ndjson|txt|in|lock|toml|whl|egg|zip|tar|t?gz|bz2|xz|zst|pyi?|ipynb|ff|db|csv)$",
    re.IGNORECASE,
)


def input_spec(
    location: StrPath, library: str | None = None, version: str | None = None, base: Path = Path()
) -> InputSpec:
    """Parse an input. A path is made absolute, so that it means the same to every process.

    Text is a requirement only if no file has that name and it does not look like a path. A `Path`
    is always a path.
    """
    path = base / os.path.expanduser(location)
    if isinstance(location, str) and not os.path.lexists(path):
        if re.search(r"\w\w://", location):
            return InputSpec(lake_address(location), library, version)
        match = _REQUIREMENT.fullmatch(location.strip())
        if match and not _looks_like_file(match, base):
            wanted = distribution_to_fetch(match["name"]) + (match["range"] or "").replace(" ", "")
            return InputSpec(wanted, library, version)
    return InputSpec(os.path.realpath(path), library, version)


def lake_address(url: str) -> str:
    """Check that a URL can be a lake's. It is stored and printed, so it may hold no secret."""
    url, shown = url.strip(), re.sub(r"(?<=://)\S*@|\?.*", "", url.strip())
    if not _ADDRESS.match(url) or _FILE_ENDING.search(_ADDRESS.sub("", shown)):
        remedy = "Download the file first, or name a release such as pandas==2.2.3."
        remedy = "Give its path instead." if url.startswith("file:") else remedy
        cause = "URLs are not supported as inputs, except a lake's on the web or on S3"
        raise SigmartError(shown, cause, remedy)
    if url != shown:
        remedy = "Leave it out. A login belongs in ~/.netrc."
        raise SigmartError(shown, "a lake's address cannot have a login or a query", remedy)
    return url.rstrip("/")


def is_address(location: str) -> bool:
    """Whether the location is on the web or on S3."""
    return _ADDRESS.match(location) is not None


def is_requirement(spec: InputSpec) -> bool:
    """Whether the input is fetched from the package index."""
    return not (os.path.isabs(spec.location) or is_address(spec.location))


def with_all_releases(spec: InputSpec) -> InputSpec:
    """Make a bare name or a range stand for every release. Any other input stays as it is."""
    is_range = is_requirement(spec) and not re.fullmatch(r"[^=<>!~]+===?[^*,]+", spec.location)
    return replace(spec, all_releases=is_range)


def is_bare_word(location: StrPath, base: Path = Path()) -> bool:
    """Whether the input is fetched only because no file or folder has this name."""
    is_word = isinstance(location, str) and re.fullmatch(r"[\w.-]+", location) is not None
    return is_word and is_requirement(input_spec(location, base=base))


def similar_path(word: str, paths: Iterable[Path]) -> str | None:
    """Find the one of these files or folders that the word may be a typo for."""
    names = sorted(path.name for path in paths)
    spellings = {Path(name).stem.lower(): name for name in names}
    spellings |= {name.lower(): name for name in names}
    match = closest_match(word, spellings, cutoff=0.8)
    return match and f"./{spellings[match]}"


def _looks_like_file(match: re.Match[str], base: Path) -> bool:
    if _FILE_ENDING.search(match[0]):
        return True
    if match["range"] or "." not in match[0]:
        return False
    # zope.interface is a project; catalog.jsno, beside catalog.json, is a typo.
    return bool(closest_match(match[0], (file.name for file in base.glob("*.*")), cutoff=0.8))
