"""The readers, in the order in which they get to claim files."""

from sigmart_pipelines.readers import catalog, mypy

READERS = {reader.source: reader for reader in (mypy.READER, catalog.READER)}
