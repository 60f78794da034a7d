"""Tells from names, sizes and times alone that an input need not be read again."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from sigmart_pipelines.inputs.entry import Entry
from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.inputs.walk import list_files
from sigmart_warehouse.errors import InputError
from sigmart_warehouse.manifest import InputSpec, Manifest, Receipt


@cache
def _readers_digest() -> bytes:
    """Of this package's code, so that a changed reader reads its inputs again."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def fingerprint(spec: InputSpec, entries: Iterable[Entry]) -> str:
    listing = [(entry.path, entry.size, entry.modified) for entry in entries]
    return hashlib.sha256(_readers_digest() + ascii([spec, listing]).encode()).hexdigest()[:32]


def current_receipts(
    manifest: Manifest, specs: Sequence[InputSpec], limits: Limits
) -> dict[InputSpec, Receipt]:
    """The receipts of those inputs that are unchanged, and whose snapshots are still there."""
    live = {each.snapshot_id for each in manifest.snapshots}
    current = {}
    for receipt in manifest.receipts:
        if receipt.input in specs and live.issuperset(receipt.snapshot_ids):
            try:
                files = list_files(receipt.input.location, limits)
            except InputError:
                continue
            if receipt.fingerprint == input_fingerprint(receipt.input, files, limits):
                current[receipt.input] = receipt
    return current


def input_fingerprint(spec: InputSpec, files: Iterable[Entry], limits: Limits) -> str:
    """With the limits, so that raising one gives a refused file another try."""
    return f"{fingerprint(spec, files)} {list(vars(limits).values())}"
