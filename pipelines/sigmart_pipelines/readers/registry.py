"""Finds the `READER` of each package in `readers/`, and sorts them in claiming order."""

from importlib import import_module
from pkgutil import iter_modules

from sigmart_pipelines import readers
from sigmart_pipelines.readers.interface import Reader

_ALL_READERS: list[Reader] = [
    import_module(f"{readers.__name__}.{package.name}").READER
    for package in iter_modules(readers.__path__)
    if package.ispkg and package.name != "syntax"
]
READERS = {
    reader.source: reader for reader in sorted(_ALL_READERS, key=lambda reader: reader.order)
}
