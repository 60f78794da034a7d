"""Queries the user's package indexes for a project's releases and their files."""

import hashlib
import time
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Lock

import requests
from packaging.requirements import Requirement
from packaging.utils import canonicalize_version
from packaging.version import Version

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index import links, selection, standard_library
from sigmart_pipelines.sources.index.downloads import (
    Download,
    cached_links,
    list_remote_wheel,
    obtain,
)
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from sigmart_pipelines.sources.index.links import FileLink, ReleaseFile
from sigmart_pipelines.sources.index.release_history import ReleaseHistory
from sigmart_pipelines.sources.index.settings import IndexSettings, IndexUrls, read_settings
from sigmart_pipelines.sources.index.transport import (
    Transport,
    Unavailable,
    host_of,
    read_chunks,
    without_login,
)
from sigmart_pipelines.sources.pins import IndexOptions, Pin
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.home import cache_folder
from sigmart_warehouse.core.libraries import PYTHON, normalize_name
from sigmart_warehouse.lake.manifest import ListedRelease


@dataclass
class _Project:
    """What the indexes returned for one project."""

    files: list[ReleaseFile] = field(default_factory=list)
    # From the indexes that did not answer.
    failures: list[Unavailable] = field(default_factory=list)
    is_quarantined: bool = False
    has_namesake: bool = False  # a later index has an unrelated project of this name

    def raise_failure(self, subject: object) -> None:
        if self.failures:
            raise IndexUnreachable(subject, self.failures[0].cause, self.failures[0].remedy)


_PAGE_SECONDS = 300


class Index:
    """A combined view of the user's package indexes. It caches answers, so use one per run."""

    def __init__(self) -> None:
        self._projects: dict[tuple[str, IndexUrls], _Project] = {}
        self._histories: dict[tuple[str, IndexUrls], ReleaseHistory] = {}
        self._locks: dict[str, Lock] = {}

    # Read lazily, so that a broken settings file fails only the inputs that need the index.
    @cached_property
    def _settings(self) -> IndexSettings:
        return read_settings()

    @property
    def _transport(self) -> Transport:
        with self._locks.setdefault("", Lock()):
            return self._shared_transport

    @cached_property
    def _shared_transport(self) -> Transport:
        return Transport(self._settings)

    def pins(
        self,
        requirement: Requirement,
        options: IndexOptions | None = None,
        pythons: Sequence[str] = (),
        all_releases: bool = False,
    ) -> list[Pin]:
        """Resolve a bare project name or a version range to exact releases.

        If some of them support one of the versions in `pythons`, the others are left out.
        """
        name, options = normalize_name(requirement.name), options or IndexOptions()
        if name == PYTHON:
            return standard_library.list_pins(requirement)
        project = self._project(name, self._urls_for(name, options))
        # One file decides for its release, since a folder of wheels lists no requirement.
        unsupported = {
            file.version
            for file in project.files
            if pythons and not links.supports_any(file.link.requires_python, tuple(pythons))
        }
        supported = [file for file in project.files if file.version not in unsupported]
        for files in (supported, project.files):
            versions = selection.wanted_versions(
                files, requirement.specifier, self._settings.allows_prereleases, all_releases
            )
            if versions:
                break
        # An index that did not answer may have a newer release, so do not trust the others alone.
        project.raise_failure(requirement)
        if not versions:
            raise self._not_found_error(requirement, name, project, None)
        return [Pin(name, str(version), index_options=options) for version in versions]

    def locate(self, pin: Pin) -> Download:
        """Choose the file to read for a release. A cached file needs no request to the index."""
        if pin.name == PYTHON:
            return standard_library.locate_wheel(pin)
        urls, version = self._urls_for(pin.name, pin.index_options), Version(pin.version)
        cache_key = f"{_cache_key(pin.name, urls)}/{canonicalize_version(version)}"
        files = _filter_by_hash(pin, list(links.release_files(pin.name, cached_links(cache_key))))
        if not any(map(selection.has_preferred_platform, files)):
            project = self._project(pin.name, urls)
            available = selection.files_of(project.files, version)
            if not (files := _filter_by_hash(pin, available) or files):
                project.raise_failure(pin)
                if available:
                    cause = "no file of this release on the index matches a pinned hash"
                    raise InputError(
                        pin, cause, "Regenerate the lock file, or check your index settings."
                    )
                raise self._not_found_error(pin, pin.name, project, version)
        best = selection.best_file(files, self.size_of)
        candidates = [best.link]
        if pin.hashes and not best.link.hashes & pin.hashes:
            # A lock may list only some of the files, and this index does not say which those are.
            others = sorted(files, key=lambda file: (not file.python, file.link.size or 0))
            candidates += [file.link for file in others if file.link.url != best.link.url]
        self._transport.learn_logins(link.url for link in candidates)
        link, *rest = (replace(link, url=without_login(link.url)) for link in candidates)
        public_pin = replace(pin, index_options=IndexOptions())
        dates = self._history(pin.name, urls, version).dates(version)
        return Download(public_pin, str(best.version), link, cache_key, *dates, tuple(rest))

    def releases(self, name: str) -> list[ListedRelease]:
        """List a project's final releases, the oldest first."""
        name = normalize_name(name)
        urls = self._urls_for(name, IndexOptions())
        project = self._project(name, urls)
        project.raise_failure(name)
        if not project.files:
            raise self._not_found_error(f"the releases of {name}", name, project, None)
        return self._histories[name, urls].finals

    def listings(self) -> dict[str, list[ListedRelease]]:
        """List the final releases of each project that this run has looked up."""
        return {name: history.finals for (name, _), history in list(self._histories.items())}

    def size_of(self, link: FileLink) -> int | None:
        """Return a file's size in bytes, which takes a request if the index's page has none."""
        try:
            if path := link.local_path:
                return path.stat().st_size
            if link.size is not None:
                return link.size
            headers = self._transport.request(link.url, lambda r: r.headers, method="HEAD")
            return int(headers["Content-Length"]) if headers else None
        except (Unavailable, OSError, KeyError, ValueError):
            return None

    def obtain(
        self,
        download: Download,
        limits: Limits,
        report: Callable[[str], None] = lambda activity: None,
    ) -> Path:
        """Return the local path of a located file, downloading it if necessary."""
        if download.pin.name == PYTHON:
            return standard_library.build_wheel(download)
        return obtain(download, self._transport, limits, report)

    def list_wheel(self, download: Download) -> list[str] | None:
        """List a remote wheel's files without downloading it. None if that is not possible."""
        link = download.link
        if link.local_path or download.pin.name == PYTHON or not link.filename.endswith(".whl"):
            return None
        size = self.size_of(link)
        return list_remote_wheel(link.url, size, self._transport) if size else None

    def released_at(self, pin: Pin) -> str | None:
        """Find when a release was uploaded, in UTC. None if the index does not say."""
        version = Version(pin.version)
        history = self._history(pin.name, self._urls_for(pin.name, pin.index_options), version)
        return history.dates(version)[0]

    def _history(self, name: str, urls: IndexUrls, version: Version) -> ReleaseHistory:
        """The index is asked only about a release that the cached history lacks."""
        if (name, urls) not in self._histories:
            cached = ReleaseHistory.cached(cache_folder() / _cache_key(name, urls))
            self._histories.setdefault((name, urls), cached)
        if not self._histories[name, urls].find(version):
            self._project(name, urls)
        return self._histories[name, urls]

    def _urls_for(self, name: str, index_options: IndexOptions) -> IndexUrls:
        try:
            if "${" in without_login(index_options.index or ""):
                cause = "its index URL has a variable, and sigmart does not expand variables"
                raise InputError(name, cause, "Write the full URL in the file that pins it.")
            urls = self._settings.urls_for(name, index_options)
            self._transport.learn_logins(urls.all)
        except ValueError:
            remedy = "Correct it in your pip or uv settings, or in the file that pins it."
            raise InputError(name, "its index URL is not valid", remedy) from None
        return urls

    def _project(self, name: str, urls: IndexUrls) -> _Project:
        with self._locks.setdefault(name, Lock()):
            if (name, urls) not in self._projects:
                project = self._projects[name, urls] = self._query_indexes(name, urls)
                if project.files:
                    history = self._histories[name, urls] = ReleaseHistory.of(project.files)
                    if not project.failures:
                        history.save(cache_folder() / _cache_key(name, urls))
        return self._projects[name, urls]

    def _query_indexes(self, name: str, urls: IndexUrls) -> _Project:
        project, settings = _Project(), self._settings

        def query(place: str, is_index: bool = True) -> bool:
            url = settings.project_url(name, place) if is_index else place
            try:
                files = list(links.release_files(name, self._fetch_links(url)))
            except links.Quarantined:
                project.is_quarantined = True
                return True
            except Unavailable as failure:
                if settings.means_missing(failure.status, place):
                    return False
                project.failures.append(failure)
                return True  # stop: a later index may host an unrelated project of this name
            if is_index and project.files and files and not settings.pools_namesakes:
                hashes = {digest for file in project.files for digest in file.link.hashes}
                if not any(file.link.hashes & hashes for file in files):
                    project.has_namesake = True
                    return True
            project.files += files
            return bool(files)

        if not any(map(query, urls.preferred)):
            for index_url in urls.pooled_by_trust:
                if query(index_url) and not (project.files or settings.pools_namesakes):
                    break
        for links_url in urls.find_links:
            query(links_url, is_index=False)
        return project

    def _fetch_links(self, url: str) -> list[FileLink]:
        try:
            if path := links.local_path(url):
                return _local_links(path)
            page = self._transport.request(url, _read_page, {"Accept": links.ACCEPT})
            return links.page_links(*page) if page else []
        except ValueError as error:
            place = host_of(url) or url
            raise Unavailable(f"the response from {place} cannot be parsed ({error})") from None

    def _not_found_error(
        self, subject: object, name: str, project: _Project, version: Version | None
    ) -> InputError:
        if project.is_quarantined and not project.files:
            cause = f"the index has quarantined {name} as unsafe, and offers no file of it"
            return InputError(subject, cause, "Do not install it. Check the spelling.")
        if not project.files:
            where = "find-links" if self._settings.no_index else "your package index"
            as_path = "no such file or folder, and " if str(subject) == name else ""
            return InputError(
                subject,
                f"{as_path}{where} has no project named {name}",
                "Check the spelling. A library's name on the index may not be its import name.",
            )
        available = sorted({file.version for file in project.files if not file.link.is_yanked})
        if not available:
            return InputError(
                subject, f"every release of {name} is yanked", "To load one anyway, pin it with ==."
            )
        available = [version for version in available if not version.is_prerelease] or available
        place = bisect(available, version) if version else len(available)
        nearest = ", ".join(map(str, available[max(place - 3, 0) : place + 2]))
        remedy = f"The nearest releases are {nearest}."
        if project.has_namesake:
            remedy += (
                f" Another index also has a {name}, but no file in common with this one. If you "
                "trust both, set UV_INDEX_STRATEGY=unsafe-best-match."
            )
        return InputError(subject, f"the index has no such release of {name}", remedy)


def _cache_key(name: str, urls: IndexUrls) -> str:
    """The key includes the indexes, because two may host different projects of the same name."""
    indexes = hashlib.sha256(ascii([without_login(url) for url in urls.all]).encode())
    return f"{indexes.hexdigest()[:12]}/{name}"


def _filter_by_hash(pin: Pin, files: list[ReleaseFile]) -> list[ReleaseFile]:
    """Keep the files with a pinned hash, or else those whose hash the index does not give."""
    if not pin.hashes:
        return files
    kinds = tuple({pinned.partition(":")[0] + ":" for pinned in pin.hashes})
    unhashed = [file for file in files if not any(h.startswith(kinds) for h in file.link.hashes)]
    return [file for file in files if file.link.hashes & pin.hashes] or unhashed


def _local_links(path: Path) -> list[FileLink]:
    try:
        if path.is_dir():
            pages = [page for page in (path / "index.html", path / "index.json") if page.is_file()]
            listed = [link for page in pages[:1] for link in _local_links(page)]
            names = {link.filename for link in listed}
            return listed + [
                link for link in links.folder_links(path) if link.filename not in names
            ]
        if path.suffix in (".html", ".htm", ".json"):
            return links.page_links(path.read_bytes(), path.as_uri())
        return [FileLink(path.name, path.as_uri())] if path.exists() else []
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Unavailable(f"{path} cannot be read ({error.strerror})") from None


def _read_page(response: requests.Response) -> tuple[bytes, str]:
    too_slow = Unavailable(f"{host_of(response.url)} took over {_PAGE_SECONDS} s to send a page")
    chunks = read_chunks(response, time.monotonic() + _PAGE_SECONDS, too_slow, decode=True)
    return b"".join(chunks), response.url
