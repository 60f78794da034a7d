"""Where to look for releases, and how to connect: pip's and uv's settings as one."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from sigmart_pipelines.fetch.installer_config import is_true, pip_options, uv_tables
from sigmart_pipelines.fetch.pins import PYPI, Sources
from sigmart_warehouse.errors import InputError
from sigmart_warehouse.libraries import normalize

_Layer = tuple[Path, dict[str, Any]]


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
    bound: dict[str, str] = field(default_factory=dict)  # projects that are tied to one index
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
        if not places.pooled:
            pass  # the user's no-index outweighs a file
        elif sources.no_index:
            places = Places(find_links=places.find_links)
        else:
            if index := sources.index or self.bound.get(name):
                places = Places((), (as_url(index),), places.find_links)
            places = replace(places, pooled=(*places.pooled, *map(as_url, sources.extra_indexes)))
        return replace(places, find_links=(*places.find_links, *map(as_url, sources.find_links)))


def as_url(location: str, base: Path = Path()) -> str:
    if re.match(r"[A-Za-z][\w+.-]+:/", location):
        return location
    return Path(os.path.abspath(base / os.path.expanduser(location))).as_uri()


def read_settings() -> IndexSettings:
    try:
        return _combined(pip_options(), [_uv_variables(), *uv_tables()])
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            "index settings",
            "one of pip's or uv's settings has a value of the wrong form",
            "Check `pip config list`, uv.toml and the PIP_ and UV_ variables.",
        ) from None


def _combined(pip: dict[str, str], uv: list[_Layer]) -> IndexSettings:
    def first(key: str) -> Any:
        return next((table[key] for _, table in uv if table.get(key) not in (None, "")), None)

    indexes = [each for layer in uv for each in _uv_indexes(layer)]
    named = {each["name"]: each["url"] for each in reversed(indexes) if each.get("name")}
    sources = (first("sources") or {}).items()
    variable = os.environ.get
    return IndexSettings(
        places=_places(pip, uv, indexes, first("index-strategy"), bool(first("no-index"))),
        bound={
            normalize(name): named[source["index"]]
            for name, source in sources
            if isinstance(source, dict) and source.get("index") in named
        },
        logins=tuple(each["url"] for each in indexes),
        certificates=pip.get("cert") or variable("REQUESTS_CA_BUNDLE") or variable("SSL_CERT_FILE"),
        client_certificate=pip.get("client-cert") or variable("SSL_CLIENT_CERT"),
        insecure_hosts=(*pip.get("trusted-host", "").split(), *_all(uv, "allow-insecure-host")),
        proxy=pip.get("proxy"),
        timeout=float(pip.get("timeout") or variable("UV_HTTP_TIMEOUT") or IndexSettings.timeout),
        retries=int(pip.get("retries") or variable("UV_HTTP_RETRIES") or IndexSettings.retries),
        allows_prereleases=is_true(pip.get("pre")) or first("prerelease") == "allow",
        is_offline=is_true(first("offline")),
    )


def _places(
    pip: dict[str, str],
    uv: list[_Layer],
    indexes: list[dict[str, Any]],
    strategy: str | None,
    no_index: bool,
) -> Places:
    links = [as_url(each) for each in pip.get("find-links", "").split()]
    links += [as_url(each, base) for base, table in uv for each in table.get("find-links", [])]
    if no_index or is_true(pip.get("no-index")):
        return Places(find_links=_unique(links))
    searched = [each for each in indexes if not each.get("explicit")]
    links += [each["url"] for each in searched if each.get("format") == "flat"]
    searched = [each for each in searched if each.get("format") != "flat"]
    extra = [each["url"] for each in searched if not each.get("default")]
    # A variable outweighs a file; among equals, uv's outweighs pip's.
    mains = [each["url"] for each in _uv_indexes(uv[0]) if each.get("default")]
    mains += [os.environ.get("PIP_INDEX_URL")]
    mains += [each["url"] for each in searched if each.get("default")]
    main = next(filter(None, [*mains, pip.get("index-url"), PYPI]))
    pooled = [as_url(each) for each in [main, *pip.get("extra-index-url", "").split()]]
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
