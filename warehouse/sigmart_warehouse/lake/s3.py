"""A lake in an S3 bucket, through obstore."""

import configparser
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.lake.store import FolderStore

if TYPE_CHECKING:
    import obstore.store

PATIENCE = timedelta(seconds=60)  # how long one request is retried
_PAUSE_SECONDS = 0.25
_CONNECTIONS = 16
_NO_ANSWER = "S3 cannot be reached, or no credentials were found"
_FROM_PROFILE = {
    "aws_access_key_id": "access_key_id",
    "aws_secret_access_key": "secret_access_key",
    "aws_session_token": "token",
}


@dataclass(frozen=True)
class S3Store:
    """Files in S3. It holds no credentials, so another machine can use it with its own."""

    address: str  # s3://bucket/prefix
    mirror: FolderStore  # copies for DuckDB to read; a file in the lake never changes
    is_shared = True

    def read(self, key: str, check_size: Callable[[int], None] = lambda size: None) -> bytes:
        """Download an object, unless `check_size` raises."""
        with self._client() as client:
            found = client.get(key)
            check_size(found.meta["size"])
            return bytes(found.bytes())

    def create(self, key: str, data: bytes, *, overwrite: bool = False) -> bool:
        """Upload an object with a conditional write. Returns False if the key is taken."""
        with self._client() as client:
            from obstore.exceptions import AlreadyExistsError, GenericError

            deadline = time.monotonic() + PATIENCE.total_seconds()
            while True:
                try:
                    client.put(key, data, mode="overwrite" if overwrite else "create")
                    return True
                except AlreadyExistsError:
                    # This also stands for 409, a clash with a write that may not have landed.
                    with suppress(FileNotFoundError):
                        # A write whose answer was lost is sent again, and then meets itself.
                        return self.read(key) == data
                    if time.monotonic() >= deadline:
                        raise
                except GenericError as error:
                    # obstore does not repeat a conditional write that broke off or timed out.
                    if _cause(str(error)) != _NO_ANSWER or time.monotonic() >= deadline:
                        raise
                except FileNotFoundError:
                    raise self._failure("the bucket does not exist") from None
                time.sleep(_PAUSE_SECONDS)

    def keys(self, prefix: str) -> list[str]:
        """List the keys under a prefix, sorted."""
        with self._client() as client:
            return sorted(item["path"] for page in client.list(prefix) for item in page)

    def delete(self, key: str) -> None:
        """Delete an object and its local copy."""
        with self._client() as client:
            client.delete(key)
        self.mirror.delete(key)

    def local_path(self, key: str) -> Path:
        """Download an object once, and return the path of the copy."""
        path = self.mirror.local_path(key)
        if not path.exists():
            try:
                self.mirror.create(key, self.read(key))
            except FileNotFoundError:
                return path  # missing, as it would be in a folder
        return path

    def local_paths(self, keys: Sequence[str]) -> list[Path]:
        """Download several objects in parallel, and return the paths of the copies."""
        with ThreadPoolExecutor(_CONNECTIONS) as threads:
            return list(threads.map(self.local_path, keys))

    def describe(self, key: str) -> str:
        """Return the object's s3:// address."""
        return f"{self.address}/{key}"

    @contextmanager
    def _client(self) -> Iterator["obstore.store.S3Store"]:
        try:
            from obstore.exceptions import BaseError
        except ImportError:
            remedy = "Install sigmart with its s3 extra, `sigmart[s3]`."
            raise SigmartError(self.address, "a lake on S3 needs obstore", remedy) from None
        try:
            yield _connect(self.address, tuple(_configuration().items()))
        except BaseError as error:
            # Its text quotes the server's answer, which may name the access key.
            raise self._failure(_cause(str(error))) from None

    def _failure(self, cause: str) -> SigmartError:
        remedy = "Check the address, the network and your AWS credentials, then run again."
        return SigmartError(self.address, cause, remedy)


def _cause(message: str) -> str:
    for pattern in (r"<Code>(\w+)</Code>", r"status code: (\d{3}[\w ]*)"):
        if code := re.search(pattern, message):
            return f"S3 refused the request ({code[1].strip()})"
    if "redirect without LOCATION" in message:
        return "the bucket is in another region, which AWS_REGION must name"
    return _NO_ANSWER


@lru_cache(maxsize=4)
def _connect(address: str, configuration: tuple[tuple[str, str], ...]) -> "obstore.store.S3Store":
    import obstore.store

    config: Any = dict(configuration)
    bucket, _, prefix = address.removeprefix("s3://").partition("/")
    return obstore.store.S3Store(
        bucket,
        prefix=prefix or None,
        config=config,
        client_options={"allow_http": config.get("endpoint", "").startswith("http://")},
        retry_config={
            "max_retries": 30,
            "retry_timeout": PATIENCE,
            "backoff": {
                "base": 2,
                "init_backoff": timedelta(seconds=0.1),
                "max_backoff": timedelta(seconds=5),
            },
        },
    )


def _configuration() -> dict[str, str]:
    """Find the settings as the AWS tools do. Without keys, obstore uses the machine's role."""
    profile = _profile()

    def setting(name: str, *variables: str) -> str | None:
        return next(filter(None, map(os.environ.get, variables)), None) or profile.get(name)

    found = {
        "region": setting("region", "AWS_REGION", "AWS_DEFAULT_REGION"),
        "endpoint": setting(
            "endpoint_url", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"
        ),
    }
    has_variables = "AWS_ACCESS_KEY_ID" in os.environ
    for name, key in _FROM_PROFILE.items():
        found[key] = os.environ.get(name.upper()) if has_variables else profile.get(name)
    return {key: value for key, value in found.items() if value}


def _profile() -> dict[str, str]:
    name = os.environ.get("AWS_PROFILE") or "default"
    files = [
        _read_settings("AWS_CONFIG_FILE", "config"),
        _read_settings("AWS_SHARED_CREDENTIALS_FILE", "credentials"),
    ]
    sections = [file[key] for file in files for key in (name, f"profile {name}") if key in file]
    # Going on without keys would use the machine's role, which may belong to another account.
    if not sections and name != "default" and "AWS_ACCESS_KEY_ID" not in os.environ:
        raise SigmartError(name, "no AWS profile has this name", "Correct or unset AWS_PROFILE.")
    options = {key: value for section in sections for key, value in section.items()}
    service = files[0].get(f"services {options.get('services')}", "s3", fallback="")
    if endpoint := re.search(r"^\s*endpoint_url\s*=\s*(\S+)", service, re.MULTILINE):
        options["endpoint_url"] = endpoint[1]
    return options


def _read_settings(variable: str, name: str) -> configparser.RawConfigParser:
    path = os.path.expanduser(os.environ.get(variable) or f"~/.aws/{name}")
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read(path, encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError):
        raise SigmartError(path, "not a valid AWS settings file", "Correct it.") from None
    return parser
