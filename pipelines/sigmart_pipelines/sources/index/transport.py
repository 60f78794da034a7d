"""HTTP requests with the user's credentials, certificates, proxy and retry settings.

URLs may contain secrets, so error messages name only the host.
"""

import ssl
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Self, TypeVar
from urllib.parse import unquote, urlsplit

import requests
import truststore
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_netrc_auth, should_bypass_proxies
from urllib3 import BaseHTTPResponse, exceptions
from urllib3.util import Retry, create_urllib3_context

from sigmart_pipelines.sources.index.request_logs import suppress_request_logs
from sigmart_pipelines.sources.index.settings import IndexSettings

Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_BACKOFF_SECONDS = 0.6
_LONGEST_PAUSE_SECONDS = 10
_LONGEST_RETRY_AFTER_SECONDS = 60
_RETRY_STATUSES = {408, 429, 500, 502, 503, 504, 520, 522, 524, 527}
_TRY_LATER = "Check the network and your pip or uv index settings, then run again."
_CHUNK_BYTES = 1 << 20


class Unavailable(Exception):
    """A server or folder could not provide a resource. A later attempt may succeed."""

    def __init__(self, cause: str, remedy: str = _TRY_LATER, status: int | None = None) -> None:
        super().__init__(cause, remedy)
        self.status = status
        self.cause = cause
        self.remedy = remedy


def host_of(url: str) -> str:
    """Return a URL's host and port, without credentials."""
    return urlsplit(url).netloc.rpartition("@")[2]


def without_login(url: str) -> str:
    """Remove the user name and password from a URL."""
    return urlsplit(url)._replace(netloc=host_of(url)).geturl() if "@" in url else url


class _IndexRetry(Retry):
    """urllib3's retry policy, except that it gives up early where waiting is unlikely to help."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
            return super().get_retry_after(response)
        return None

    def increment(
        self,
        method: str | None = None,
        url: str | None = None,
        response: BaseHTTPResponse | None = None,
        error: Exception | None = None,
        _pool: Any = None,
        _stacktrace: Any = None,
    ) -> Self:
        pause = self.get_retry_after(response) if response else None
        gives_up = (
            (pause or 0) > _LONGEST_RETRY_AFTER_SECONDS
            or isinstance(error, exceptions.SSLError)
            # A timeout is retried only once, because the run's other inputs are waiting.
            or (_is_timeout(error) and self.history)
        )
        policy = self.new(total=0) if gives_up else self
        return Retry.increment(policy, method, url, response, error, _pool, _stacktrace)


class Transport:
    """A thread-safe HTTP client for one run. It stops contacting a host that is down."""

    def __init__(
        self, settings: IndexSettings, role: str = "index", *, follows_redirects: bool = True
    ) -> None:
        self._settings = settings
        self._role = role  # what messages call the server
        self._follows_redirects = follows_redirects
        self._logins: dict[str, tuple[str, str]] = {}
        self._down: dict[str, Unavailable] = {}
        self._thread = threading.local()
        self.learn_logins([*settings.urls.all, *settings.logins])

    def learn_logins(self, urls: Iterable[str]) -> None:
        """Remember the credentials in these URLs for later requests to the same servers."""
        for url in urls:
            parts = urlsplit(url)
            # Never expand ${VARIABLE}: an input could use it to send any secret to any server.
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
        headers: Mapping[str, str] | None = None,
        method: str = "GET",
    ) -> Result | None:
        """Send a request and return `consume(response)`, or None if the resource is not found.

        If the transfer breaks off, `consume` is called again with a new response.
        """
        host = host_of(url)
        server = f"the {self._role} at {host}"
        if self._settings.is_offline:
            remedy = "Unset UV_OFFLINE, or remove `offline` from uv's settings."
            raise Unavailable(f"{host} was not contacted, because uv is set to be offline", remedy)
        # urllib3 retries only until the headers arrive, so broken bodies are retried here.
        for attempt in range(max(self._settings.retries, 0) + 1):
            if host in self._down:
                raise self._down[host]
            time.sleep(min(_BACKOFF_SECONDS * attempt, _LONGEST_PAUSE_SECONDS))
            with self._open(method, url, headers or {}) as response:
                try:
                    return consume(response) if _is_found(response, server) else None
                except (requests.RequestException, exceptions.HTTPError) as error:
                    reason = type(error).__name__
                    is_down = isinstance(error, requests.ConnectionError)
        raise self._unreachable(host, reason, is_down)

    def _open(self, method: str, url: str, headers: Mapping[str, str]) -> requests.Response:
        """Get a response's headers. Raises Unavailable if that fails even after the retries."""
        host = host_of(url)
        try:
            with suppress_request_logs():
                response = self._send(method, url, headers)
        except requests.exceptions.SSLError as error:
            cause = f"the certificate of {host} is not accepted ({_openssl_reason(error)})"
            remedy = "If you trust this server, set PIP_CERT to its certificate authority's file."
            if self._settings.certificates:
                remedy = f"Check that {self._settings.certificates} has the server's authority."
            raise Unavailable(cause, remedy) from None
        except (requests.ConnectionError, requests.Timeout) as error:
            reason = "timed out" if _is_timeout(_root_cause(error)) else "no connection"
            raise self._unreachable(host, reason, is_down=True) from None
        except (requests.RequestException, exceptions.HTTPError) as error:
            raise self._unreachable(host, type(error).__name__, is_down=False) from None
        if (status := response.status_code) in _RETRY_STATUSES:
            response.close()
            raise self._unreachable(host, f"HTTP {status}", is_down=status in (429, 503))
        return response

    def _unreachable(self, host: str, reason: str, is_down: bool) -> Unavailable:
        failure = Unavailable(f"the {self._role} at {host} cannot be reached ({reason})")
        if is_down:
            self._down[host] = failure
        return failure

    def _new_session(self) -> requests.Session:
        retry = _IndexRetry(
            total=max(self._settings.retries, 0),
            status_forcelist=_RETRY_STATUSES,
            backoff_factor=_BACKOFF_SECONDS,
            backoff_max=_LONGEST_PAUSE_SECONDS,
            raise_on_status=False,
        )
        session = requests.Session()
        session.mount("http://", HTTPAdapter(max_retries=retry))
        session.mount("https://", TrustStoreAdapter(max_retries=retry))
        return session

    def _send(self, method: str, url: str, headers: Mapping[str, str]) -> requests.Response:
        settings, url = self._settings, without_login(url)
        if not hasattr(self._thread, "session"):
            self._thread.session = self._new_session()
        session: requests.Session = self._thread.session
        insecure = {host.rpartition("://")[2] for host in settings.insecure_hosts}
        if is_insecure := bool(insecure & {host_of(url), urlsplit(url).hostname}):
            warnings.simplefilter("ignore", exceptions.InsecureRequestWarning)
        is_direct = settings.no_proxy and should_bypass_proxies(url, settings.no_proxy)
        # Ask for files without content encoding, which would change their hashes.
        encoding = {} if "Accept" in headers else {"Accept-Encoding": "identity"}
        try:
            return session.request(
                method,
                url,
                headers={"User-Agent": "sigmart", **encoding, **headers},
                auth=self._login_for(url),  # without one, requests looks in .netrc
                verify=not is_insecure and (settings.certificates or True),
                cert=settings.client_certificate,
                proxies={} if is_direct else dict(settings.proxies),
                timeout=(min(settings.timeout, _CONNECT_SECONDS), settings.timeout),
                stream=True,
                allow_redirects=self._follows_redirects,
            )
        except requests.RequestException:
            raise
        except OSError as error:  # a certificate file is missing
            raise Unavailable(str(error), "Correct your pip or uv settings.") from None

    def _login_for(self, url: str) -> tuple[str, str] | None:
        """Find the credentials of the index that the URL is under, or else of the same server."""
        server = urlsplit(url)[:2]
        known = [known_url for known_url in list(self._logins) if urlsplit(known_url)[:2] == server]
        best = max(
            known, key=lambda known_url: (url.startswith(known_url), len(known_url)), default=None
        )
        return self._logins[best] if best else None


def _root_cause(error: requests.RequestException) -> object:
    """Unwrap the urllib3 error behind a requests error. The wrappers' messages include the URL."""
    cause = error.args[0] if error.args else None
    return cause.reason if isinstance(cause, exceptions.MaxRetryError) else cause


def _is_timeout(error: object) -> bool:
    # In urllib3, a refused connection is a subclass of the timeout error.
    is_refused = isinstance(error, exceptions.NewConnectionError)
    return isinstance(error, exceptions.TimeoutError) and not is_refused


def _openssl_reason(error: requests.exceptions.SSLError) -> str:
    cause = _root_cause(error)
    if isinstance(cause, exceptions.SSLError) and cause.args:
        cause = cause.args[0]
    return str(getattr(cause, "verify_message", None) or cause)


def _is_found(response: requests.Response, server: str) -> bool:
    status = response.status_code
    if status in (401, 403):
        remedy = "Check the credentials in your pip or uv settings, or in .netrc."
        raise Unavailable(f"{server} refused access (HTTP {status})", remedy, status)
    if status >= 400 and status not in (404, 410):
        raise Unavailable(f"{server} answered HTTP {status}", status=status)
    return status < 400


def read_chunks(
    response: requests.Response, deadline: float, too_slow: Unavailable, *, decode: bool
) -> Iterator[bytes]:
    """Yield the body as it arrives. Raises `too_slow` after the deadline, a monotonic time."""
    # Unlike read(), read1() returns what has arrived and does not wait for a whole chunk.
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=decode):
        if time.monotonic() > deadline:
            raise too_slow
        yield chunk


class TrustStoreAdapter(HTTPAdapter):
    """Trusts the CA file that the user names, or else the system's trust store and certifi."""

    @cached_property
    def _system_context(self) -> ssl.SSLContext:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
        return context

    @cached_property
    def _ca_file_context(self) -> ssl.SSLContext:
        context = create_urllib3_context()  # requests loads the named file into it
        # From Python 3.13 urllib3 turns on strict checks. They reject some corporate authorities
        # that pip accepts, such as those whose Basic Constraints are not marked critical.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context

    def build_connection_pool_key_attributes(
        self, request: requests.PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        """Add the SSL context to the connection pool's options, unless verification is off."""
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        if not verify:
            return host, pool
        context = self._system_context if verify is True else self._ca_file_context
        return host, {**pool, "ssl_context": context}
