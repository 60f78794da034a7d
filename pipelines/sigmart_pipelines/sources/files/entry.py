"""A file or an archive member, as readers see it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.files.text import json_start
from sigmart_warehouse.core.errors import InputError

HEAD_BYTES = 4096
_JSON_HEAD_BYTES = 65_536  # a long docstring may precede the keys that identify the format

_EXTENSION_BYTES = 16_000_000  # a larger extension module is not searched for docstrings

# Compiled code, media and data, which are what makes a wheel large.
_BINARY_OR_DATA = (
    r"so(\.\d+)*|pyd|dll|dylib|a|lib|o|exe|pyc|jar|wasm|cubin|hsaco|co|bin"
    r"|png|jpe?g|gif|ico|svg|pdf|ttf|otf|woff2?|mp[34]|wav|mo|docx|xlsx|pptx|od[tsp]"
    r"|np[yz]|pth?|ckpt|onnx|safetensors|pkl|pickle|h5|hdf5|mat|parquet|duckdb|csv|arff"
)
_CODE = r"py[ixw]?|px[di]|ipynb|c|cc|cpp|cuh?|h|hpp|rs|f|f90|js|ts|css|html|map|cmake|rst|toml"
_COMPRESSED = r"(\.(gz|bz2|xz))?$"
_IS_BINARY_OR_DATA = re.compile(rf"\.({_BINARY_OR_DATA}){_COMPRESSED}", re.IGNORECASE)
_CANNOT_BE_DUMP = re.compile(rf"\.({_BINARY_OR_DATA}|{_CODE}){_COMPRESSED}", re.IGNORECASE)


def is_binary_or_data(path: str, size: int) -> bool:
    """Check whether no reader opens a file, because it is large compiled code, media or data."""
    if path.endswith((".so", ".pyd")):
        return size > _EXTENSION_BYTES
    return _IS_BINARY_OR_DATA.search(path[-32:]) is not None


@dataclass(frozen=True)
class DiskFile:
    """The `Entry.load` function for a file on disk."""

    path: str
    size: int
    limits: Limits

    def __call__(self, size: int) -> bytes:
        if size < 0:
            self.limits.check("file_mb", self.size / 1e6, self.path)
        with open(self.path, "rb") as file:
            return file.read(size)


@dataclass(frozen=True, eq=False)
class Entry:
    """A file or an archive member, whose content is loaded on demand."""

    path: str  # absolute, with forward slashes; for a member, ARCHIVE/MEMBER
    size: int
    modified: int  # nanoseconds
    is_named: bool  # the user named this file, so failing to read it is an error
    load: Callable[[int], bytes]  # picklable; reads that many bytes, or all for -1

    def read(self, size: int = -1) -> bytes:
        """Read the first `size` bytes, or all of them. Raises InputError on failure."""
        try:
            return self.load(size)
        except OSError as error:
            raise InputError(
                self.path,
                f"cannot be read ({error.strerror or error})",
                "Check that the file is complete and that you have permission to read it.",
            ) from error
        except MemoryError as error:
            raise InputError(
                self.path, "the file does not fit in memory", "Split it, or use a larger machine."
            ) from error

    @property
    def local_path(self) -> str | None:
        """The path on disk, or None for a member of an archive."""
        return self.load.path if isinstance(self.load, DiskFile) else None

    @cached_property
    def head(self) -> bytes:
        """The first bytes of the file, for detecting its format.

        Empty if the file cannot be read, or if its suffix rules out a dump or an archive. That
        avoids opening the thousands of other files in a project.
        """
        if not self.is_named and _CANNOT_BE_DUMP.search(self.path[-32:]):
            return b""
        return self._read_start(HEAD_BYTES)

    @cached_property
    def json_head(self) -> bytes:
        """The start of the JSON in the file, as UTF-8. Empty if it holds none."""
        start = json_start(self.head)
        is_longer = start and len(self.head) == HEAD_BYTES
        return json_start(self._read_start(_JSON_HEAD_BYTES)) if is_longer else start

    def _read_start(self, size: int) -> bytes:
        try:
            return self.read(size)
        except InputError:
            return b""

    def __reduce__(self) -> tuple[type["Entry"], tuple[object, ...]]:
        """Pickle without the cached heads, which would be most of the data sent to a worker."""
        return Entry, (self.path, self.size, self.modified, self.is_named, self.load)


def load_from_memory(data: bytes, size: int) -> bytes:
    """Return the first `size` bytes of `data`, or all of it if `size` is negative."""
    return data if size < 0 else data[:size]


def in_memory(path: str, data: bytes, container: Entry) -> Entry:
    """Create an entry for data that was extracted from `container`."""
    return Entry(path, len(data), container.modified, False, partial(load_from_memory, data))
