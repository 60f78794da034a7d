"""The releases of the standard library, which come from typeshed and not from an index.

A release is a wheel of the stubs that exist in one Python version. It is built in the download
cache, so that every later step treats it like any other release.
"""

import io
import re
import zipfile
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from sigmart_pipelines.sources.index.downloads import Download
from sigmart_pipelines.sources.index.links import FileLink
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.home import cache_folder
from sigmart_warehouse.core.libraries import PYTHON

_LIFETIME = re.compile(r"^([\w.]+): *3\.(\d+)-(?:3\.(\d+))?", re.MULTILINE)
_NOT_SHIPPED_WITH_PYTHON = ("typing_extensions", "mypy_extensions")


def list_pins(requirement: Requirement) -> list[Pin]:
    """List the minor versions in a range, or else only the newest."""
    versions = [f"3.{minor}" for minor in covered_minors()]
    wanted = list(requirement.specifier.filter(versions))
    if not wanted:
        raise _not_covered(requirement)
    return [Pin(PYTHON, version) for version in (wanted if requirement.specifier else wanted[-1:])]


def locate_wheel(pin: Pin) -> Download:
    """Name the wheel of a Python version, without building it."""
    version = Version(pin.version)
    if version.major != 3 or version.minor not in covered_minors():
        raise _not_covered(pin)
    name = f"{PYTHON}-{version}-py3-none-any.whl"
    cache_key = f"typeshed/{metadata.version('typeshed-client')}"
    return Download(Pin(PYTHON, pin.version), str(version), FileLink(name, ""), cache_key)


def build_wheel(download: Download) -> Path:
    """Write the wheel into the cache, and return its path."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        heading = f"Name: {PYTHON}\nVersion: {download.version}\n"
        wheel.writestr(f"{PYTHON}-{download.version}.dist-info/METADATA", heading)
        for stub in sorted(_typeshed().rglob("*.pyi")):
            name = stub.relative_to(_typeshed())
            if _exists_in(name.with_suffix("").parts, Version(download.version).minor):
                wheel.writestr(name.as_posix(), stub.read_bytes())
    path = cache_folder() / download.cache_key / download.link.filename
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content.getvalue())
    except OSError as error:
        raise InputError(
            download.pin,
            f"{path} cannot be written ({error.strerror})",
            "Check permissions and free disk space, or set SIGMART_CACHE to another folder.",
        ) from error
    return path


@cache
def covered_minors() -> range:
    """Return the minor versions of Python 3 that the installed typeshed describes."""
    # Typeshed deletes the version tests that every version it supports would pass.
    stubs = "".join(
        (_typeshed() / f"{name}.pyi").read_text("utf-8") for name in ("builtins", "typing")
    )
    tested = [int(minor) for minor in re.findall(r"version_info >= \(3, (\d+)\)", stubs)]
    return range(min(tested) - 1, max(tested) + 1)


def _typeshed() -> Path:
    import typeshed_client

    return Path(str(resources.files(typeshed_client))) / "typeshed"


@cache
def _lifetimes() -> dict[str, range]:
    """Map each module to the minor versions that have it."""
    listed = _LIFETIME.findall((_typeshed() / "VERSIONS").read_text("utf-8"))
    return {name: range(int(first), int(last or 999) + 1) for name, first, last in listed}


def _exists_in(parts: tuple[str, ...], minor: int) -> bool:
    names = (".".join(parts[: end + 1]) for end in range(len(parts)))
    lifetimes = [_lifetimes()[name] for name in names if name in _lifetimes()]
    return parts[0] not in _NOT_SHIPPED_WITH_PYTHON and all(minor in span for span in lifetimes)


def _not_covered(subject: object) -> InputError:
    minors = covered_minors()
    return InputError(
        subject,
        f"the installed typeshed describes only Python 3.{minors[0]} to 3.{minors[-1]}",
        "Name one of those versions, or install another release of typeshed-client.",
    )
