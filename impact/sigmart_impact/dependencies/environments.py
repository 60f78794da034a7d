"""Reads which releases a virtual environment has installed. Its Python is not run."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import Distribution
from pathlib import Path

from packaging.version import Version

from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, Pin, PinFile
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_SITE_PACKAGES = ("lib/py*/site-packages", "Lib/site-packages")
_PYTHON_VERSION = re.compile(
    r"^(?:version(?:_info)? *= *|[a-z]*[-@]?)(3\.\d+(?:\.\d+)?)", re.MULTILINE
)
_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")


def find_own_environment(folders: Iterable[Path]) -> Path | None:
    """Find the nearest environment that lies in one of the project's folders."""
    for folder in folders:
        markers = [*folder.glob("*/pyvenv.cfg"), *folder.glob("*/conda-meta")]
        if markers:
            return min((marker.parent for marker in markers), key=lambda e: (e.name != ".venv", e))
    return None


def find_active_environment() -> Path | None:
    """Find the environment that the shell has activated."""
    return next((Path(os.environ[name]) for name in _ACTIVE if os.environ.get(name)), None)


def find_pythons(folder: Path) -> list[str]:
    """List the versions of Python that a folder's .python-version or its environment names."""
    environment = find_own_environment([folder])
    for path in [
        folder / ".python-version",
        *([environment / "pyvenv.cfg"] if environment else []),
    ]:
        with suppress(InputError):
            if versions := _PYTHON_VERSION.findall(read_text(path)):
                return versions
    return []


def read_environment(environment: Path) -> tuple[PinFile, dict[str, list[str]]]:
    """List the installed releases, and the paths of each distribution's files."""
    found, files = PinFile(), {}
    folders = [folder for pattern in _SITE_PACKAGES for folder in environment.glob(pattern)]
    for path in sorted(path for folder in folders for path in folder.glob("*.*-info")):
        try:
            installed = Distribution.at(path)
            name, version = installed.metadata.get_all("Name", [""])[0], installed.version
            pin = Pin(normalize_name(name), str(Version(version or "")))
            record, origin = installed.read_text("RECORD"), installed.read_text("direct_url.json")
        except (OSError, ValueError, KeyError):
            continue  # a broken installation; the code's import of it is reported as unchecked
        # conda records its build folder as the origin of an ordinary release.
        is_conda = (installed.read_text("INSTALLER") or "").strip() == "conda"
        if origin and not is_conda and '"archive_info"' not in origin:
            found.unpinned[pin.name] = NOT_FROM_INDEX
            continue
        found.pins.append(pin)
        if record:
            files[pin.name] = [line.partition(",")[0] for line in record.splitlines()]
    return found, files
