"""Lists a project's files from a simple repository API page (JSON or HTML) or a folder."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit
from urllib.request import url2pathname

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from sigmart_pipelines.config.release_dates import utc_time
from sigmart_warehouse.core.text import decode_text

ACCEPT = (
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, "
    "text/html;q=0.01"
)
_WHEEL = r"-(?P<version>[^-]+)(-\d[^-]*)?-(?P<python>[^-]+)-[^-]+-(?P<platform>[^-]+)\.whl"
_SDIST = r"-(?P<version>.+?)\.(tar\.gz|tgz|tar\.bz2|tbz|tar\.xz|txz|tar|zip)"
_PLAIN_NAME = re.compile(r"[\w.+!-]{1,240}", re.ASCII)


class Quarantined(Exception):
    """The index has flagged the project as harmful, and does not serve its files."""


@dataclass(frozen=True)
class FileLink:
    """A file that an index page or a folder lists."""

    filename: str
    url: str = field(repr=False)
    hashes: frozenset[str] = frozenset()  # such as sha256:1f…
    size: int | None = None
    is_yanked: bool = False
    uploaded_at: str | None = None  # in UTC
    requires_python: str = ""

    @property
    def local_path(self) -> Path | None:
        """The path on disk if this is a `file:` link, otherwise None."""
        return local_path(self.url)


@dataclass(frozen=True)
class ReleaseFile:
    """A wheel or sdist, with the version and tags parsed from its name."""

    link: FileLink
    version: Version
    python: str | None = None  # a wheel's tags; None for an sdist
    platform: str | None = None

    def with_size(self, size: int | None) -> "ReleaseFile":
        """Return a copy whose link has this size."""
        return replace(self, link=replace(self.link, size=size))


def local_path(url: str) -> Path | None:
    """Convert a `file:` URL to a path. Return None for any other URL."""
    parts = urlsplit(url)
    return Path(url2pathname(parts.path)) if parts.scheme == "file" else None


def release_files(name: str, links: Iterable[FileLink]) -> Iterator[ReleaseFile]:
    """Yield the links that are wheels or sdists of the project, in any spelling of its name."""
    project = "[-_.]+".join(map(re.escape, name.split("-")))
    wheel, sdist = (re.compile(project + suffix, re.IGNORECASE) for suffix in (_WHEEL, _SDIST))
    for link in links:
        match = wheel.fullmatch(link.filename) or sdist.fullmatch(link.filename)
        if match and _PLAIN_NAME.fullmatch(link.filename):
            try:
                version = Version(match["version"].replace("_", "-"))
            except InvalidVersion:
                continue
            tags = match.groupdict()
            yield ReleaseFile(link, version, tags.get("python"), tags.get("platform"))


@cache
def supports_any(requires_python: str, pythons: tuple[str, ...]) -> bool:
    """Check whether a file can be installed on one of these versions of Python."""
    try:
        return any(map(SpecifierSet(requires_python).contains, pythons))
    except InvalidSpecifier:
        return True  # as in pip


def folder_links(folder: Path) -> list[FileLink]:
    """List the contents of a folder as links."""
    return [FileLink(path.name, path.as_uri()) for path in sorted(folder.iterdir())]


def page_links(page: bytes, url: str) -> list[FileLink]:
    """Parse an index page. Raises ValueError if it is not a valid one."""
    text = decode_text(page, errors="replace")
    links = _json_links(text, url) if text.lstrip().startswith("{") else _html_links(text, url)
    # A remote page must not be able to link to local files.
    schemes = ("http:", "https:", "file:") if local_path(url) else ("http:", "https:")
    return [link for link in links if link.url.startswith(schemes)]


def _json_links(text: str, url: str) -> list[FileLink]:
    try:
        document = json.loads(text)
        _check_api_version(document.get("meta", {}).get("api-version", "1.0"))
        _check_status((document.get("project-status") or {}).get("status"))
        return [
            FileLink(
                str(file["filename"]),
                urldefrag(urljoin(url, file["url"])).url,
                frozenset(f"{k}:{v}".lower() for k, v in (file.get("hashes") or {}).items()),
                size if isinstance(size := file.get("size"), int) else None,
                bool(file.get("yanked")),
                _upload_time(file.get("upload-time")),
                str(file.get("requires-python") or ""),
            )
            for file in document["files"]
        ]
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it lists no files") from error


def _html_links(text: str, url: str) -> list[FileLink]:
    page = _PageParser(url)
    page.feed(text)
    return page.links


def _upload_time(text: object) -> str | None:
    try:
        return utc_time(text) if isinstance(text, str) else None
    except (ValueError, OverflowError):
        return None


def _check_api_version(version: str) -> None:
    if version.partition(".")[0] != "1":
        raise ValueError(f"version {version[:10]} of the index API is not supported")


def _check_status(status: str | None) -> None:
    if status == "quarantined":
        raise Quarantined


class _PageParser(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.base = url
        self.has_base = False  # in HTML only the first counts
        self.links: list[FileLink] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "meta" and attributes.get("name") == "pypi:repository-version":
            _check_api_version(attributes.get("content") or "1.0")
        if tag == "meta" and attributes.get("name") == "pypi:project-status":
            _check_status(attributes.get("content"))
        if not (target := attributes.get("href")):
            return
        if tag == "base" and not self.has_base:
            self.base, self.has_base = urljoin(self.base, target), True
        elif tag == "a":
            url, fragment = urldefrag(urljoin(self.base, target))
            hashes = re.findall(r"(?:^|&)(md5|sha\w+|blake2[bs])=([0-9a-f]+)", fragment.lower())
            self.links.append(
                FileLink(
                    unquote(urlsplit(url).path.rpartition("/")[2]),
                    url,
                    frozenset(map(":".join, hashes)),
                    is_yanked="data-yanked" in attributes,
                    uploaded_at=_upload_time(attributes.get("data-upload-time")),
                    requires_python=attributes.get("data-requires-python") or "",
                )
            )
