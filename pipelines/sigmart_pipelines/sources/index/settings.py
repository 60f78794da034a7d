"""Where to look for releases, and how to connect: pip's and uv's settings as one."""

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
from sigmart_pipelines.sources.pins import PYPI, Sources
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_Layer = tuple[Path, dict[str, Any]]
_FORBIDS_MISSING_PAGES = "download.pytorch.org"  # the exception that uv makes, too


@dataclass(frozen=True, repr=False)  # addresses may hold passwords
class Places:
    """Addresses of indexes and of pages or folders of links."""

    preferred: tuple[str, ...] = ()  # uv's way: the first that has a project is the only one asked
    pooled: tuple[str, ...] = ()  # pip's way: the files of all are taken together
    find_links: tuple[str, ...] = ()

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.preferred, *self.pooled, *self.find_links)


@dataclass(frozen=True, repr=False)
class IndexSettings:
    places: Places = Places(pooled=(PYPI,))
    bound: dict[str, Places] = field(default_factory=dict)  # projects with indexes of their own
    flat: frozenset[str] = frozenset()  # indexes that list all their files on one page
    ignored_statuses: dict[str, list[int]] = field(default_factory=dict)  # by index
    no_index: bool = False
    logins: tuple[str, ...] = ()  # further addresses, for their credentials
    certificates: str | None = None
    client_certificate: str | None = None
    insecure_hosts: tuple[str, ...] = ()
    proxy: str | None = None
    timeout: float = 30
    retries: int = 3
    allows_prereleases: bool = False
    is_offline: bool = False

    def places_for(self, name: str, sources: Sources) -> Places:
        places = self.places
        if self.no_index:
            pass  # the user's no-index outweighs a file
        elif sources.no_index:
            places = Places(find_links=places.find_links)
        else:
            if sources.index:
                places = Places((), (as_url(sources.index),), places.find_links)
            else:
                places = self.bound.get(name, places)
            places = replace(places, pooled=(*places.pooled, *map(as_url, sources.extra_indexes)))
        return replace(places, find_links=(*places.find_links, *map(as_url, sources.find_links)))

    def page_of(self, name: str, index: str) -> str:
        return index if _bare(index) in self.flat else f"{index.rstrip('/')}/{name}/"

    def means_missing(self, status: int | None, index: str) -> bool:
        """Whether uv would go on to the next index after this answer."""
        if (ignored := self.ignored_statuses.get(index)) is not None:
            return status in ignored
        return status == 403 and urlsplit(index).hostname == _FORBIDS_MISSING_PAGES


def _bare(url: str) -> str:
    """As a lock file records an index."""
    return re.sub(r"//[^/]*@", "//", url, count=1).rstrip("/")


def as_url(location: str, base: Path = Path()) -> str:
    if re.match(r"[A-Za-z][\w+.-]+:/", location):
        return location
    return Path(os.path.abspath(base / os.path.expanduser(location))).as_uri()


def read_settings() -> IndexSettings:
    try:
        return _combined(pip_options(), [_uv_variables(), *uv_tables()], uv_projects())
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            "index settings",
            "one of pip's or uv's settings has a value of the wrong form",
            "Check `pip config list`, uv.toml and the PIP_ and UV_ variables.",
        ) from None


def _combined(pip: dict[str, str], uv: list[_Layer], projects: list[_Layer]) -> IndexSettings:
    def first(key: str) -> Any:
        return next((table[key] for _, table in uv if table.get(key) not in (None, "")), None)

    def pip_path(key: str) -> str:
        return os.path.expanduser(pip.get(key, ""))

    no_index = bool(first("no-index")) or is_true(pip.get("no-index"))
    places = _places(pip, uv, first("index-strategy"), no_index)
    known = _merged_indexes([uv[0], *projects]) + _merged_indexes(uv)
    flat = [each["url"] for each in known if each.get("format") == "flat"]
    # A lock file names a page of links as it does an index.
    flat += set(places.find_links) - {*places.preferred, *places.pooled}
    variable = os.environ.get
    return IndexSettings(
        places=places,
        bound=_bound(projects, known, places),
        flat=frozenset(map(_bare, flat)),
        ignored_statuses={
            e["url"]: list(e["ignore-error-codes"]) for e in known if "ignore-error-codes" in e
        },
        no_index=no_index,
        logins=tuple(each["url"] for each in known),
        certificates=pip_path("cert")
        or variable("REQUESTS_CA_BUNDLE")
        or variable("SSL_CERT_FILE"),
        client_certificate=pip_path("client-cert") or variable("SSL_CLIENT_CERT"),
        insecure_hosts=(*pip.get("trusted-host", "").split(), *_all(uv, "allow-insecure-host")),
        proxy=pip.get("proxy"),
        timeout=float(pip.get("timeout") or variable("UV_HTTP_TIMEOUT") or IndexSettings.timeout),
        retries=int(pip.get("retries") or variable("UV_HTTP_RETRIES") or IndexSettings.retries),
        allows_prereleases=is_true(pip.get("pre")) or first("prerelease") == "allow",
        is_offline=is_true(first("offline")),
    )


def _bound(
    projects: list[_Layer], indexes: list[dict[str, Any]], usual: Places
) -> dict[str, Places]:
    named = {each["name"]: each["url"] for each in reversed(indexes) if each.get("name")}
    bound = {}
    for _, table in reversed(projects):
        for name, listed in table.get("sources", {}).items():
            sources = listed if isinstance(listed, list) else [listed]
            if not (own := tuple(named[e["index"]] for e in sources if e.get("index") in named)):
                continue
            if all(each.keys() & {"marker", "extra", "group"} for each in sources):
                # Where no condition holds, the project comes from the usual indexes.
                bound[normalize_name(name)] = replace(
                    usual, preferred=_unique(own + usual.preferred)
                )
            else:
                bound[normalize_name(name)] = Places((), own, usual.find_links)
    return bound


def _places(pip: dict[str, str], uv: list[_Layer], strategy: str | None, no_index: bool) -> Places:
    links = [as_url(each) for each in pip.get("find-links", "").split()]
    links += [as_url(each, base) for base, table in uv for each in table.get("find-links", [])]
    if no_index:
        return Places(find_links=_unique(links))
    indexes = _merged_indexes(uv)
    searched = [each for each in indexes if not each.get("explicit")]
    extra = [each["url"] for each in searched if not each.get("default")]
    # A variable outweighs a file; among equals, uv's outweighs pip's.
    mains = [each["url"] for each in _uv_indexes(uv[0]) if each.get("default")]
    mains += [os.environ.get("PIP_INDEX_URL")]
    defaults = [each for each in indexes if each.get("default")]
    # A default that is also explicit is not searched, and still takes PyPI's place.
    mains += [each["url"] for each in defaults[:1] if each in searched]
    mains += [pip.get("index-url"), None if defaults else PYPI]
    main = list(filter(None, mains))[:1]
    pooled = [as_url(each) for each in [*main, *pip.get("extra-index-url", "").split()]]
    if strategy in (None, "first-index"):
        return Places(_unique(extra), _unique(pooled), _unique(links))
    return Places((), _unique(extra + pooled), _unique(links))


def _uv_variables() -> _Layer:
    """uv's environment variables in the form of its file."""

    def variable(name: str) -> str:
        return os.environ.get(f"UV_{name}", "")

    def index(text: str, is_default: bool) -> dict[str, Any]:
        name = re.match(r"(?:([\w.-]+)=)?", text)
        assert name
        return {"name": name[1], "url": text[name.end() :], "default": is_default}

    return Path(), {
        "index": [index(each, False) for each in variable("INDEX").split()]
        + [index(each, True) for each in variable("DEFAULT_INDEX").split()],
        "index-url": variable("INDEX_URL"),
        "extra-index-url": variable("EXTRA_INDEX_URL").split(),
        "find-links": [each.strip() for each in variable("FIND_LINKS").split(",") if each.strip()],
        "allow-insecure-host": variable("INSECURE_HOST").split(),
        "index-strategy": variable("INDEX_STRATEGY"),
        "prerelease": variable("PRERELEASE"),
        "offline": variable("OFFLINE"),
    }


def _merged_indexes(layers: list[_Layer]) -> list[dict[str, Any]]:
    """Of several with one name, the first counts."""
    indexes: dict[object, dict[str, Any]] = {}
    for place, index in enumerate(each for layer in layers for each in _uv_indexes(layer)):
        indexes.setdefault(index.get("name") or place, index)
    return list(indexes.values())


def _uv_indexes(layer: _Layer) -> list[dict[str, Any]]:
    base, table = layer
    indexes = [*table.get("index", []), *({"url": e} for e in table.get("extra-index-url", []))]
    if table.get("index-url"):
        indexes.append({"url": table["index-url"], "default": True})
    return [e | {"url": _with_login(as_url(e["url"], base), e.get("name"))} for e in indexes]


def _with_login(url: str, name: str | None) -> str:
    prefix = "UV_INDEX_" + re.sub(r"\W", "_", name or "").upper()
    login = [os.environ.get(f"{prefix}_{part}", "") for part in ("USERNAME", "PASSWORD")]
    if not any(login):
        return url
    parts = urlsplit(url)
    user_info = ":".join(quote(each, safe="") for each in login)
    return parts._replace(netloc=f"{user_info}@{parts.netloc.rpartition('@')[2]}").geturl()


def _all(uv: list[_Layer], key: str) -> list[str]:
    return [each for _, table in uv for each in table.get(key, [])]


def _unique(addresses: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(addresses))
