"""A file or an archive member, as readers see it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.files.text import json_start
from sigmart_warehouse.core.errors import InputError

HEAD_BYTES = 4096
_JSON_HEAD_BYTES = 65_536  # a docstring or a list of exports may come before any telling key

# Compiled code, media and data: no reader opens these, and they are what makes a wheel large.
_BULK = (
    r"so(\.\d+)*|pyd|dll|dylib|a|lib|o|exe|pyc|jar|wasm|cubin|hsaco|co|bin"
    r"|png|jpe?g|gif|ico|svg|pdf|ttf|otf|woff2?|mp[34]|wav|mo|docx|xlsx|pptx|od[tsp]"
    r"|np[yz]|pth?|ckpt|onnx|safetensors|pkl|pickle|h5|hdf5|mat|parquet|duckdb|csv|arff"
)
_CODE = r"py[ixw]?|px[di]|ipynb|c|cc|cpp|cuh?|h|hpp|rs|f|f90|js|ts|css|html|map|cmake|rst|toml"
_COMPRESSED = r"(\.(gz|bz2|xz))?$"
_IS_BULK = re.compile(rf"\.({_BULK}){_COMPRESSED}", re.IGNORECASE)
_IS_NO_DUMP = re.compile(rf"\.({_BULK}|{_CODE}){_COMPRESSED}", re.IGNORECASE)


def is_binary_or_data(path: str) -> bool:
    return _IS_BULK.search(path[-32:]) is not None


@dataclass(frozen=True)
class DiskFile:
    """Loads a file that is not in an archive."""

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
    path: str  # absolute, with forward slashes; a member's goes on from its archive's
    size: int
    modified: int  # nanoseconds
    is_named: bool  # the user named this very file, so it is an error if it cannot be read
    load: Callable[[int], bytes]  # the first so many bytes, or all for -1; can be pickled

    def read(self, size: int = -1) -> bytes:
        try:
            return self.load(size)
        except OSError as error:
            raise InputError(
                self.path,
                f"cannot be read ({error.strerror or error})",
                "Check that the file is whole and that you may read it.",
            ) from error
        except MemoryError as error:
            raise InputError(
                self.path, "it does not fit in memory", "Split it, or use a larger machine."
            ) from error

    @property
    def local_path(self) -> str | None:
        """For what needs a real file. None for a member of an archive."""
        return self.load.path if isinstance(self.load, DiskFile) else None

    @cached_property
    def head(self) -> bytes:
        """Enough of the start to tell the kind of file.

        Empty if it cannot be read, or if its name rules out a dump or an archive: that spares
        opening the thousands of other files in a project.
        """
        if not self.is_named and _IS_NO_DUMP.search(self.path[-32:]):
            return b""
        return self._start(HEAD_BYTES)

    @cached_property
    def json_head(self) -> bytes:
        """The start of the JSON in the file, as UTF-8. Empty if it holds none."""
        start = json_start(self.head)
        is_longer = start and len(self.head) == HEAD_BYTES
        return json_start(self._start(_JSON_HEAD_BYTES)) if is_longer else start

    def _start(self, size: int) -> bytes:
        try:
            return self.read(size)
        except InputError:
            return b""

    def __reduce__(self) -> tuple[type["Entry"], tuple[object, ...]]:
        """Without the cached heads, which would be most of what a worker is sent."""
        return Entry, (self.path, self.size, self.modified, self.is_named, self.load)


def load_from_memory(data: bytes, size: int) -> bytes:
    return data if size < 0 else data[:size]


def in_memory(path: str, data: bytes, holder: Entry) -> Entry:
    """An entry for something that was taken out of `holder`."""
    return Entry(path, len(data), holder.modified, False, partial(load_from_memory, data))
