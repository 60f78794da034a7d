"""Merges pip's and uv's settings: which indexes to use, and how to connect to them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from sigmart_pipelines.sources.index.installer_config import (
    is_true,
    pip_options,
    uv_projects,
    uv_tables,
)
from sigmart_pipelines.sources.pins import PYPI, IndexOptions
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_Layer = tuple[Path, dict[str, Any]]
# Answers 403 for a missing project; uv knows this too.
_PYTORCH_HOST = "download.pytorch.org"


@dataclass(frozen=True, repr=False)  # addresses may hold passwords
class IndexUrls:
    """The URLs to search for a project: indexes, and find-links pages or folders."""

    preferred: tuple[str, ...] = ()  # as in uv: only the first that has the project is used
    pooled: tuple[str, ...] = ()  # pip's main index, then the extra ones
    find_links: tuple[str, ...] = ()

    @property
    def pooled_by_trust(self) -> list[str]:
        """The extra indexes, then the main one, with PyPI last: anyone can publish there."""
        ordered = [*self.pooled[1:], *self.pooled[:1]]
        return sorted(ordered, key=lambda url: _normalize_url(url) == _normalize_url(PYPI))

    @property
    def all(self) -> tuple[str, ...]:
        """Every URL, in search order."""
        return (*self.preferred, *self.pooled, *self.find_links)


@dataclass(frozen=True, repr=False)
class IndexSettings:
    """The index and network settings that apply to this run."""

    urls: IndexUrls = IndexUrls(pooled=(PYPI,))
    by_project: dict[str, IndexUrls] = field(
        default_factory=dict
    )  # projects with indexes of their own
    flat: frozenset[str] = frozenset()  # indexes that list all their files on one page
    ignored_statuses: dict[str, list[int]] = field(default_factory=dict)  # by index
    no_index: bool = False
    # Whether projects of one name are combined even if their indexes share no file of them.
    pools_namesakes: bool = False
    logins: tuple[str, ...] = ()  # other URLs, kept for their credentials
    certificates: str | None = None
    client_certificate: str | None = None
    insecure_hosts: tuple[str, ...] = ()
    proxies: dict[str, str] = field(default_factory=dict)  # by URL scheme
    no_proxy: str | None = None  # hosts, separated by commas
    timeout: float = 30
    retries: int = 3
    allows_prereleases: bool = False
    is_offline: bool = False

    def urls_for(self, name: str, options: IndexOptions) -> IndexUrls:
        """Choose the URLs to search for a project, given the options of the file that pins it."""
        urls = self.urls
        if self.no_index:
            pass  # the user's no-index setting overrides the file
        elif options.no_index:
            urls = IndexUrls(find_links=urls.find_links)
        else:
            if options.index:
                urls = IndexUrls((), (as_url(options.index),), urls.find_links)
            else:
                urls = self.by_project.get(name, urls)
            urls = replace(urls, pooled=(*urls.pooled, *map(as_url, options.extra_indexes)))
        return replace(urls, find_links=(*urls.find_links, *map(as_url, options.find_links)))

    def project_url(self, name: str, index: str) -> str:
        """Build the URL of the page that lists a project's files."""
        # Poetry takes a source that ends in .html for a single page of links.
        is_flat = _normalize_url(index) in self.flat or index.endswith((".html", ".htm"))
        return index if is_flat else f"{index.rstrip('/')}/{name}/"

    def means_missing(self, status: int | None, index: str) -> bool:
        """Check whether uv would move on to the next index after this HTTP status."""
        if (ignored := self.ignored_statuses.get(index)) is not None:
            return status in ignored
        return status == 403 and urlsplit(index).hostname == _PYTORCH_HOST


def _normalize_url(url: str) -> str:
    """Remove the credentials and the final slash, as a lock file does."""
    return re.sub(r"//[^/]*@", "//", url, count=1).rstrip("/")


def as_url(location: str, base: Path = Path()) -> str:
    """Convert a path, relative to `base`, to a `file:` URL. A URL is returned unchanged."""
    if re.match(r"[A-Za-z][\w+.-]+:/", location):
        return location
    return Path(os.path.abspath(base / os.path.expanduser(location))).as_uri()


def read_settings() -> IndexSettings:
    """Read and merge pip's and uv's configuration files and environment variables."""
    try:
        tables, projects = uv_tables(), uv_projects()
        return _merge_settings(pip_options(), [_uv_variables(tables + projects), *tables], projects)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            "index settings",
            "a pip or uv setting has an invalid value",
            "Check `pip config list`, uv.toml and the PIP_ and UV_ variables.",
        ) from None


def _merge_settings(pip: dict[str, str], uv: list[_Layer], projects: list[_Layer]) -> IndexSettings:
    def first(key: str) -> Any:
        return next((table[key] for _, table in uv if table.get(key) not in (None, "")), None)

    def pip_path(key: str) -> str:
        return os.path.expanduser(pip.get(key, ""))

    no_index = bool(first("no-index")) or is_true(pip.get("no-index"))
    pools_namesakes = first("index-strategy") not in (None, "first-index")
    urls = _default_urls(pip, uv, pools_namesakes, no_index)
    known = _merge_indexes([uv[0], *projects]) + _merge_indexes(uv)
    flat = [index["url"] for index in known if index.get("format") == "flat"]
    # Lock files record a find-links page as if it were an index.
    flat += set(urls.find_links) - {*urls.preferred, *urls.pooled}
    variable = os.environ.get
    return IndexSettings(
        urls=urls,
        by_project=_project_indexes(projects, known, urls),
        flat=frozenset(map(_normalize_url, flat)),
        ignored_statuses={
            index["url"]: list(index["ignore-error-codes"])
            for index in known
            if "ignore-error-codes" in index
        },
        no_index=no_index,
        pools_namesakes=pools_namesakes,
        logins=tuple(index["url"] for index in known),
        certificates=pip_path("cert")
        or variable("REQUESTS_CA_BUNDLE")
        or variable("SSL_CERT_FILE"),
        client_certificate=pip_path("client-cert") or variable("SSL_CLIENT_CERT"),
        insecure_hosts=(*pip.get("trusted-host", "").split(), *_collect(uv, "allow-insecure-host")),
        proxies={
            scheme: proxy
            for scheme in ("http", "https")
            if (proxy := pip.get("proxy") or first(f"{scheme}-proxy"))
        },
        no_proxy=None if pip.get("proxy") else ",".join(_collect(uv, "no-proxy")) or None,
        timeout=float(pip.get("timeout") or variable("UV_HTTP_TIMEOUT") or IndexSettings.timeout),
        retries=int(pip.get("retries") or variable("UV_HTTP_RETRIES") or IndexSettings.retries),
        allows_prereleases=is_true(pip.get("pre")) or first("prerelease") == "allow",
        is_offline=is_true(first("offline")),
    )


def _project_indexes(
    projects: list[_Layer], indexes: list[dict[str, Any]], usual: IndexUrls
) -> dict[str, IndexUrls]:
    """Find the projects that [tool.uv.sources] assigns to specific indexes."""
    named = {index["name"]: index["url"] for index in reversed(indexes) if index.get("name")}
    by_project = {}
    for _, table in reversed(projects):
        for name, listed in table.get("sources", {}).items():
            sources = listed if isinstance(listed, list) else [listed]
            if not (
                own := tuple(
                    named[source["index"]] for source in sources if source.get("index") in named
                )
            ):
                continue
            if all(source.keys() & {"marker", "extra", "group"} for source in sources):
                # If none of the conditions applies, the project comes from the usual indexes.
                by_project[normalize_name(name)] = replace(
                    usual, preferred=_unique(own + usual.preferred)
                )
            else:
                by_project[normalize_name(name)] = IndexUrls((), own, usual.find_links)
    return by_project


def _default_urls(
    pip: dict[str, str], uv: list[_Layer], pools_all: bool, no_index: bool
) -> IndexUrls:
    links = [as_url(link) for link in pip.get("find-links", "").split()]
    links += [as_url(link, base) for base, table in uv for link in table.get("find-links", [])]
    if no_index:
        return IndexUrls(find_links=_unique(links))
    indexes = _merge_indexes(uv)
    searched = [index for index in indexes if not index.get("explicit")]
    extra = [index["url"] for index in searched if not index.get("default")]
    # Environment variables override files. At the same level, uv overrides pip.
    main_candidates = [index["url"] for index in _uv_indexes(uv[0]) if index.get("default")]
    main_candidates += [os.environ.get("PIP_INDEX_URL")]
    defaults = [index for index in indexes if index.get("default")]
    # An index that is both default and explicit is not searched, but still replaces PyPI.
    main_candidates += [index["url"] for index in defaults[:1] if index in searched]
    main_candidates += [pip.get("index-url"), None if defaults else PYPI]
    main = list(filter(None, main_candidates))[:1]
    pooled = [as_url(url) for url in [*main, *pip.get("extra-index-url", "").split()]]
    if not pools_all:
        return IndexUrls(_unique(extra), _unique(pooled), _unique(links))
    return IndexUrls((), _unique(extra + pooled), _unique(links))


def _uv_variables(files: list[_Layer]) -> _Layer:
    """Read uv's environment variables into the same structure as uv.toml."""
    named = {index.get("name"): index for index in _merge_indexes(files)}

    def variable(name: str) -> str:
        return os.environ.get(f"UV_{name}", "")

    def index(text: str, is_default: bool) -> dict[str, Any]:
        if text in named:  # the name of an index that a file declares
            return named[text] | {"default": is_default, "explicit": False}
        name = re.match(r"(?:([\w.-]+)=)?", text)
        assert name
        return {"name": name[1], "url": text[name.end() :], "default": is_default}

    return Path(), {
        "index": [index(text, False) for text in variable("INDEX").split()]
        + [index(text, True) for text in variable("DEFAULT_INDEX").split()],
        "index-url": variable("INDEX_URL"),
        "extra-index-url": variable("EXTRA_INDEX_URL").split(),
        "find-links": [link.strip() for link in variable("FIND_LINKS").split(",") if link.strip()],
        "allow-insecure-host": variable("INSECURE_HOST").split(),
        "index-strategy": variable("INDEX_STRATEGY"),
        "prerelease": variable("PRERELEASE"),
        "offline": variable("OFFLINE"),
    }


def _merge_indexes(layers: list[_Layer]) -> list[dict[str, Any]]:
    """List the indexes of all layers. If several share a name, the first one wins."""
    indexes: dict[object, dict[str, Any]] = {}
    for place, index in enumerate(index for layer in layers for index in _uv_indexes(layer)):
        indexes.setdefault(index.get("name") or place, index)
    return list(indexes.values())


def _uv_indexes(layer: _Layer) -> list[dict[str, Any]]:
    base, table = layer
    indexes = [*table.get("index", []), *({"url": url} for url in table.get("extra-index-url", []))]
    if table.get("index-url"):
        indexes.append({"url": table["index-url"], "default": True})
    return [
        index | {"url": _with_login(as_url(index["url"], base), index.get("name"))}
        for index in indexes
    ]


def _with_login(url: str, name: str | None) -> str:
    prefix = "UV_INDEX_" + re.sub(r"\W", "_", name or "").upper()
    login = [os.environ.get(f"{prefix}_{part}", "") for part in ("USERNAME", "PASSWORD")]
    if not any(login):
        return url
    parts = urlsplit(url)
    user_info = ":".join(quote(part, safe="") for part in login)
    return parts._replace(netloc=f"{user_info}@{parts.netloc.rpartition('@')[2]}").geturl()


def _collect(uv: list[_Layer], key: str) -> list[str]:
    return [value for _, table in uv for value in table.get(key, [])]


def _unique(addresses: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(addresses))
