"""Asks the user's indexes which releases a project has, and for their files."""

import hashlib
from bisect import bisect
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Lock

from packaging.requirements import Requirement
from packaging.utils import canonicalize_version
from packaging.version import Version

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index import links, selection
from sigmart_pipelines.sources.index.downloads import Download, cached_links, obtain
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from sigmart_pipelines.sources.index.links import Link, ReleaseFile
from sigmart_pipelines.sources.index.settings import IndexSettings, Places, read_settings
from sigmart_pipelines.sources.index.transport import (
    Refused,
    Transport,
    Unavailable,
    host_of,
    without_login,
)
from sigmart_pipelines.sources.pins import Pin, Sources
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name


@dataclass
class _Project:
    files: list[ReleaseFile] = field(default_factory=list)
    failures: list[Unavailable] = field(default_factory=list)  # of the places that did not answer
    is_quarantined: bool = False

    def raise_failure(self, subject: object) -> None:
        if self.failures:
            raise IndexUnreachable(subject, self.failures[0].cause, self.failures[0].remedy)


class Index:
    """All of the user's indexes as one. For one run: it remembers what they answered."""

    def __init__(self) -> None:
        self._projects: dict[tuple[str, Places], _Project] = {}
        self._asking: dict[str, Lock] = {}

    # Read late, so that a broken file rejects the releases and not the rest of the run.
    @cached_property
    def _settings(self) -> IndexSettings:
        return read_settings()

    @property
    def _transport(self) -> Transport:
        with self._asking.setdefault("", Lock()):
            return self._shared_transport

    @cached_property
    def _shared_transport(self) -> Transport:
        return Transport(self._settings)

    def pins(self, requirement: Requirement) -> list[Pin]:
        """The releases that a bare name or a range stands for."""
        name = normalize_name(requirement.name)
        project = self._project(name, self._places(name, Sources()))
        versions = selection.wanted_versions(
            project.files, requirement.specifier, self._settings.allows_prereleases
        )
        # What the silent index holds may be newer, so the others' answer is not the answer.
        if not versions or not all(isinstance(each, Refused) for each in project.failures):
            project.raise_failure(requirement)
        if not versions:
            raise self._missing(requirement, name, project, None)
        return [Pin(name, str(each)) for each in versions]

    def locate(self, pin: Pin) -> Download:
        """The file to read. One that was downloaded before needs no index."""
        places, version = self._places(pin.name, pin.sources), Version(pin.version)
        # By index, since two of them may hold different projects of one name.
        indexes = hashlib.sha256(ascii([without_login(e) for e in places.all]).encode())
        shelf = f"{indexes.hexdigest()[:12]}/{pin.name}/{canonicalize_version(version)}"
        files = _allowed(pin, list(links.release_files(pin.name, cached_links(shelf))))
        if not files:
            project = self._project(pin.name, places)
            offered = selection.files_of(project.files, version)
            if not (files := _allowed(pin, offered)):
                project.raise_failure(pin)
                if offered:
                    cause = "none of its files on the index has a hash that is pinned"
                    raise InputError(pin, cause, "Lock it again, or check your index settings.")
                raise self._missing(pin, pin.name, project, version)
        best = selection.best_file(files, self._measure)
        self._transport.learn_logins([best.link.url])
        link = replace(best.link, url=without_login(best.link.url))
        return Download(replace(pin, sources=Sources()), str(best.version), link, shelf)

    def obtain(self, download: Download, limits: Limits) -> Path:
        return obtain(download, self._transport, limits)

    def _places(self, name: str, sources: Sources) -> Places:
        try:
            if "${" in without_login(sources.index or ""):
                cause = "the address of its index has a variable, which is not filled in"
                raise InputError(name, cause, "Write the address out in the file that pins it.")
            places = self._settings.places_for(name, sources)
            self._transport.learn_logins(places.all)
        except ValueError:
            raise InputError(name, "its index has no valid address", "Correct it.") from None
        return places

    def _project(self, name: str, places: Places) -> _Project:
        with self._asking.setdefault(name, Lock()):
            if (name, places) not in self._projects:
                self._projects[name, places] = self._ask(name, places)
        return self._projects[name, places]

    def _ask(self, name: str, places: Places) -> _Project:
        project, settings = _Project(), self._settings

        def ask(place: str, is_index: bool = True) -> bool:
            url = settings.page_of(name, place) if is_index else place
            try:
                files = list(links.release_files(name, self._links(url)))
            except links.Quarantined:
                project.is_quarantined = True
                return True
            except Unavailable as failure:
                if settings.means_missing(failure.status, place):
                    return False
                project.failures.append(failure)
                return True  # down or locked, it may still hold the project: take no namesake
            project.files += files
            return bool(files)

        if not any(map(ask, places.preferred)):
            for each in places.pooled:
                ask(each)
        for each in places.find_links:
            ask(each, is_index=False)
        return project

    def _links(self, url: str) -> list[Link]:
        try:
            if path := links.local_path(url):
                return _local_links(path)
            page = self._transport.request(url, lambda r: (r.content, r.url), links.ACCEPT)
            return links.page_links(*page) if page else []
        except ValueError as error:
            place = host_of(url) or url
            raise Unavailable(f"the answer of {place} cannot be read ({error})") from None

    def _measure(self, link: Link) -> int | None:
        try:
            if path := link.local_path:
                return path.stat().st_size
            headers = self._transport.request(link.url, lambda r: r.headers, method="HEAD")
            return int(headers["Content-Length"]) if headers else None
        except (Unavailable, OSError, KeyError, ValueError):
            return None

    def _missing(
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
        offered = sorted({each.version for each in project.files if not each.link.is_yanked})
        if not offered:
            return InputError(subject, f"every release of {name} is yanked", "Pin one with ==.")
        offered = [each for each in offered if not each.is_prerelease] or offered
        place = bisect(offered, version) if version else len(offered)
        near = ", ".join(map(str, offered[max(place - 3, 0) : place + 2]))
        return InputError(
            subject, f"the index has no such release of {name}", f"The nearest are {near}."
        )


def _allowed(pin: Pin, files: list[ReleaseFile]) -> list[ReleaseFile]:
    """Those with a pinned hash, else those of which only the download can tell."""
    if not pin.hashes:
        return files
    kinds = tuple({each.partition(":")[0] + ":" for each in pin.hashes})
    untold = [e for e in files if not any(h.startswith(kinds) for h in e.link.hashes)]
    return [each for each in files if each.link.hashes & pin.hashes] or untold


def _local_links(path: Path) -> list[Link]:
    try:
        if path.is_dir():
            pages = [each for each in (path / "index.html", path / "index.json") if each.is_file()]
            listed = [link for each in pages[:1] for link in _local_links(each)]
            names = {each.filename for each in listed}
            return listed + [e for e in links.folder_links(path) if e.filename not in names]
        if path.suffix in (".html", ".htm", ".json"):
            return links.page_links(path.read_bytes(), path.as_uri())
        return [Link(path.name, path.as_uri())] if path.exists() else []
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Unavailable(f"{path} cannot be read ({error.strerror})") from None
