"""HTTP with the user's credentials, certificates and proxy. No message holds more than a host."""

import ssl
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_netrc_auth
from urllib3.exceptions import HTTPError, InsecureRequestWarning, InvalidHeader
from urllib3.util import Retry, create_urllib3_context

from sigmart_pipelines.sources.index.settings import IndexSettings

Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 10
_LONGEST_RETRY_AFTER_SECONDS = 60
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504, 520, 522, 524, 527}
_TRY_LATER = "Check the network and your pip or uv index settings, then run again."


class Unavailable(Exception):
    """A server or a folder did not give what was asked, though it may another time."""

    def __init__(self, cause: str, remedy: str = _TRY_LATER, status: int | None = None) -> None:
        super().__init__(cause, remedy)
        self.status = status
        self.cause = cause
        self.remedy = remedy


class Refused(Unavailable):
    """The server wants other credentials. Some say so of any project that they lack."""


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]


def without_login(url: str) -> str:
    return urlsplit(url)._replace(netloc=host_of(url)).geturl() if "@" in url else url


class _SystemTrust(HTTPAdapter):
    """Like pip, trusts the system's authorities beside certifi's: a company adds its own there."""

    @cached_property
    def _context(self) -> ssl.SSLContext:
        context = create_urllib3_context()
        context.load_default_certs()
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
        return context

    def build_connection_pool_key_attributes(
        self, request: requests.PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        return host, {**pool, "ssl_context": self._context} if verify is True else pool


class Transport:
    """For one run, from any thread. A host that is down is given up once, not once per file."""

    def __init__(self, settings: IndexSettings) -> None:
        self._settings = settings
        self._logins: dict[str, tuple[str, str]] = {}
        self._down: dict[str, Unavailable] = {}
        self._thread = threading.local()
        self.learn_logins([*settings.places.all, *settings.logins])

    def learn_logins(self, urls: Iterable[str]) -> None:
        for url in urls:
            parts = urlsplit(url)
            # A ${VARIABLE} in an input is not filled in: it could send any secret anywhere.
            if "@" in parts.netloc and "${" not in parts.netloc:
                login = unquote(parts.username or ""), unquote(parts.password or "")
                if parts.password is None:  # a token, or a name whose password is in .netrc
                    stored = get_netrc_auth(url)
                    login = stored if stored and stored[0] == login[0] else login
                self._logins.setdefault(without_login(url), login)

    def request(
        self,
        url: str,
        consume: Callable[[requests.Response], Result],
        accept: str | None = None,
        method: str = "GET",
    ) -> Result | None:
        """None if nothing is there. A transfer that breaks off is consumed again from its start."""
        host = host_of(url)
        if self._settings.is_offline:
            raise Unavailable(f"{host} is not asked, as uv is set to be offline", "Unset that.")
        asked_pause = 0.0
        for attempt in range(max(self._settings.retries, 0) + 1):
            if host in self._down:
                raise self._down[host]
            if attempt:
                pause = min(_FIRST_PAUSE_SECONDS * 2**attempt, _LONGEST_PAUSE_SECONDS)
                time.sleep(max(pause, asked_pause))
            is_host_down, asked_pause = False, 0
            try:
                with self._send(method, url, accept) as response:
                    if response.status_code not in _PASSING_STATUSES:
                        return consume(response) if _is_found(response, host) else None
                    trouble, asked_pause = f"HTTP {response.status_code}", _retry_after(response)
                    is_host_down = response.status_code in (429, 503)
                    if asked_pause > _LONGEST_RETRY_AFTER_SECONDS:
                        break
            except requests.exceptions.SSLError:
                remedy = "If you trust it, name its certificate authority in PIP_CERT."
                raise Unavailable(f"the certificate of {host} is not accepted", remedy) from None
            except requests.Timeout:
                is_host_down, trouble = True, "timed out"
                if attempt:  # each try is long, and the run's other inputs are waiting
                    break
            except requests.ConnectionError:
                is_host_down, trouble = True, "no connection"
            except (requests.RequestException, HTTPError) as error:
                trouble = type(error).__name__
        failure = Unavailable(f"the index at {host} cannot be reached ({trouble})")
        if is_host_down:
            self._down[host] = failure
        raise failure

    def _send(self, method: str, url: str, accept: str | None) -> requests.Response:
        settings, url = self._settings, without_login(url)
        if not hasattr(self._thread, "session"):
            self._thread.session = requests.Session()
            self._thread.session.mount("https://", _SystemTrust())
        session: requests.Session = self._thread.session
        trusted = {each.rpartition("://")[2] for each in settings.insecure_hosts}
        if is_trusted := bool(trusted & {host_of(url), urlsplit(url).hostname}):
            warnings.simplefilter("ignore", InsecureRequestWarning)
        # A file must come as it is stored, or its hash would differ.
        headers = {"Accept": accept} if accept else {"Accept-Encoding": "identity"}
        try:
            return session.request(
                method,
                url,
                headers={"User-Agent": "sigmart", **headers},
                auth=self._login_for(url),  # without one, requests looks in .netrc
                verify=not is_trusted and (settings.certificates or True),
                cert=settings.client_certificate,
                proxies=dict.fromkeys(("http", "https"), settings.proxy) if settings.proxy else {},
                timeout=(min(settings.timeout, _CONNECT_SECONDS), settings.timeout),
                stream=True,
            )
        except requests.RequestException:
            raise
        except OSError as error:  # a certificate file is missing
            raise Unavailable(str(error), "Correct your pip or uv settings.") from None

    def _login_for(self, url: str) -> tuple[str, str] | None:
        """That of the index which the address is under, else of any at the same server."""
        server = urlsplit(url)[:2]
        known = [each for each in list(self._logins) if urlsplit(each)[:2] == server]
        best = max(known, key=lambda each: (url.startswith(each), len(each)), default=None)
        return self._logins[best] if best else None


def _retry_after(response: requests.Response) -> float:
    """The seconds that the server asks to be left alone for."""
    with suppress(InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def _is_found(response: requests.Response, host: str) -> bool:
    status = response.status_code
    if status in (401, 403):
        remedy = "Check the credentials in your pip or uv settings, or in .netrc."
        raise Refused(f"the index at {host} refused access (HTTP {status})", remedy, status)
    if status >= 400 and status not in (404, 410):
        raise Unavailable(f"the index at {host} answered HTTP {status}", status=status)
    return status < 400
