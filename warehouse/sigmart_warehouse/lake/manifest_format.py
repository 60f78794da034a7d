"""The manifest's stored form: checksummed JSON.

The keys are the names of the fields in `manifest`, so renaming one of those needs a migration.
"""

import hashlib
import json
from typing import Any

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.lake.manifest import IngestRecord, Manifest, Snapshot
from sigmart_warehouse.lake.migrations import format_version, migrations_from

Document = dict[str, Any]

_CHECKSUM = b',"checksum":"'


def encode_manifest(manifest: Manifest) -> bytes:
    """Serialize a manifest, with a checksum as its last key."""
    document = {
        "number": manifest.number,
        "snapshots": list(map(_encode_snapshot, manifest.snapshots)),
        "retired": list(map(_encode_snapshot, manifest.retired)),
        "receipts": list(map(_encode_record, manifest.records)),
        "removed": list(map(_encode_snapshot, manifest.removed)),
        "announced": manifest.announced,
        "format_version": manifest.format_version,
        **_unless_empty("user_files", manifest.user_files),
        **_unless_empty("listings", manifest.listings),  # each is [version, time, is yanked]
        **_unless_empty("exact_changes", manifest.exact_changes),
    }
    return _close_with_checksum(json.dumps(document, separators=(",", ":")).encode()[:-1])


def decode_manifest(data: bytes, subject: object) -> Manifest:
    """Parse a manifest of this or an earlier format. Raises ValueError if it is damaged."""
    import msgspec  # which a query does not need

    document = json.loads(data)
    if not isinstance(document, dict) or type(document.get("format_version")) is not int:
        raise ValueError("not a manifest")
    # The version is checked first, because a later format may compute its checksum differently.
    refuse_newer_format(stored_format := document["format_version"], subject)
    if data != _close_with_checksum(data.rpartition(_CHECKSUM)[0]):
        raise ValueError("the checksum does not match")
    for migration in migrations_from(stored_format):
        document = migration.manifest(document)
    document["records"] = list(map(_with_field_names, document["receipts"]))
    try:
        return msgspec.convert(document | {"format_version": stored_format}, Manifest)
    except msgspec.ValidationError as error:
        raise ValueError(error) from None


def refuse_newer_format(found: int, subject: object) -> None:
    """Raise an error if a later sigmart wrote the file."""
    if found > format_version():
        raise SigmartError(
            subject,
            f"was written by a newer sigmart, in format {found}; this one reads up to "
            f"{format_version()}",
            "Upgrade sigmart, or choose another --home.",
        )


def _close_with_checksum(unclosed_object: bytes) -> bytes:
    checksum = hashlib.sha256(unclosed_object).hexdigest().encode()
    return unclosed_object + _CHECKSUM + checksum + b'"}'


def _unless_empty(key: str, value: object) -> Document:
    return {key: value} if value else {}


def _encode_snapshot(snapshot: Snapshot) -> Document:
    stored = vars(snapshot) | {"files": {name: vars(one) for name, one in snapshot.files.items()}}
    if not snapshot.released_at:
        stored.pop("released_at", None)
    return stored


def _encode_record(record: IngestRecord) -> Document:
    return {
        "input": {
            "location": record.input.location,
            "library": record.input.library,
            "version": record.input.version,
            "is_standing": record.input.from_config,
            **_unless_empty("released", record.input.released),
            **_unless_empty("all_releases", record.input.all_releases),
        },
        "fingerprint": record.fingerprint,
        "jobs": record.tasks,
        "problems": list(map(vars, record.problems)),
    }


def _with_field_names(record: Document) -> Document:
    spec = record["input"] | {"from_config": record["input"]["is_standing"]}
    return record | {"input": spec, "tasks": record["jobs"]}
