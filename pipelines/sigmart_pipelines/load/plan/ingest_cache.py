"""Tells from names, sizes and times alone that an input need not be read again."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import astuple

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.plan.expansion import Expansion, close_ranges, expand, identity
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.errors import INTERRUPTED, NOT_FETCHED, UNREACHABLE
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import InputSpec, Manifest, Receipt

_CODE_THAT_MAKES_ROWS = (
    *("readers/**/*.py", "transform/**/*.py", "sources/files/**/*.py"),
    "load/tasks/files.py",
)
_OWN_INDEX = " from an index that a file named"


@cache
def readers_digest() -> str:
    """So that a changed reader reads its inputs again."""
    package = Path(__file__).parents[2]
    sources = sorted(path for each in _CODE_THAT_MAKES_ROWS for path in package.glob(each))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def fingerprint(spec: InputSpec, entries: Iterable[Entry]) -> str:
    listing = [(entry.path, entry.size, entry.modified) for entry in entries]
    # Stored fingerprints were made from this exact text, so it must not follow a rename.
    options = f"location={spec.location!a}, library={spec.library!a}, version={spec.version!a}"
    text = f"[InputSpec({options}), {listing!a}]"
    return f"{readers_digest()} {hashlib.sha256(text.encode()).hexdigest()[:24]}"


def input_fingerprint(spec: InputSpec, files: Iterable[Entry], limits: Limits) -> str:
    """With the limits, so that raising one gives a refused file another try."""
    return f"{fingerprint(identity(spec), files)} {list(astuple(limits))}"


def release_fingerprint(spec: InputSpec, limits: Limits, has_own_index: bool) -> str:
    """The mark keeps it out of `outdated_inputs`: by name alone, a namesake would be fetched."""
    return input_fingerprint(spec, [], limits) + (_OWN_INDEX if has_own_index else "")


def current_receipts(
    manifest: Manifest, specs: Sequence[InputSpec], limits: Limits, *, ask_index: bool = True
) -> dict[InputSpec, Receipt]:
    """The receipts of those inputs that are unchanged, and whose snapshots are still there.

    Only a bare name or a range needs the index. Without `ask_index`, its last answer stands, as
    does its word that a release does not exist; an index that was down never counts.
    """
    receipts = Receipts(manifest, limits, trusts_last_answer=not ask_index)
    expansions = expand(specs)
    if ask_index and any(each.open_range for each in expansions.values()):
        from sigmart_pipelines.sources.index.client import Index

        close_ranges(expansions, Index())
    found = {spec: receipts.of_whole(spec, each) for spec, each in expansions.items()}
    return {spec: receipt for spec, receipt in found.items() if receipt}


def outdated_inputs(manifest: Manifest, limits: Limits) -> list[InputSpec]:
    """Loaded inputs that other readers read. Only unchanged ones: a label must stay true."""
    live = {each.snapshot_id for each in manifest.snapshots}
    outdated = []
    for receipt in manifest.receipts:
        readers, _, content = receipt.fingerprint.partition(" ")
        is_old = content and readers != readers_digest() and live & set(receipt.snapshot_ids)
        if is_old and _present_fingerprint(receipt.input, limits).partition(" ")[2] == content:
            outdated.append(receipt.input)
    return outdated


def _present_fingerprint(spec: InputSpec, limits: Limits) -> str:
    try:
        files = [] if is_requirement(spec) else list_files(spec.location, limits)
    except InputError:
        return "unreadable"
    return input_fingerprint(spec, files, limits)


class Receipts:
    """A manifest's receipts, for asking which of them still hold."""

    def __init__(self, manifest: Manifest, limits: Limits, trusts_last_answer: bool = False):
        self._by_input = {identity(each.input): each for each in manifest.receipts}
        self._limits = limits
        self._trusts_last_answer = trusts_last_answer
        probes = (InputSpec(""), InputSpec("").as_standing())
        self._settled = {each.is_standing: manifest.settled_ids(each) for each in probes}

    def of_part(self, spec: InputSpec) -> Receipt | None:
        """For a path or one release."""
        if not (receipt := self._last(spec)):
            return None
        if self._trusts_last_answer and any(each.code == NOT_FETCHED for each in receipt.problems):
            return receipt
        recorded = receipt.fingerprint.removesuffix(_OWN_INDEX)
        return receipt if recorded == _present_fingerprint(spec, self._limits) else None

    def of_whole(self, spec: InputSpec, expansion: Expansion) -> Receipt | None:
        """For an input as it was named, made up of those of its parts."""
        last = self._last(spec)
        if expansion.open_range:
            return last
        if expansion.problems and not (last and set(expansion.problems) <= set(last.problems)):
            return None
        parts = []
        for each in expansion.parts:
            if not (receipt := self.of_part(each)):
                return None
            parts.append(receipt)
        return joined_receipt(spec, expansion, parts)

    def _last(self, spec: InputSpec) -> Receipt | None:
        receipt = self._by_input.get(identity(spec))
        if not receipt or any(each.code in (UNREACHABLE, INTERRUPTED) for each in receipt.problems):
            return None
        return receipt if self._settled[spec.is_standing].issuperset(receipt.snapshot_ids) else None


def joined_receipt(spec: InputSpec, expansion: Expansion, parts: Sequence[Receipt]) -> Receipt:
    jobs = {key: ids for each in parts for key, ids in each.jobs.items()}
    problems = [*expansion.problems, *(problem for each in parts for problem in each.problems)]
    return Receipt(spec, "", jobs, problems)
