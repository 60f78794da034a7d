"""The manifest's stored form: checksummed JSON.

Every key is spelled out here, so that renaming a field in Python cannot change the format. To
change a key, add a migration.
"""

import hashlib
import json
from typing import Any

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.lake.manifest import (
    IngestRecord,
    InputSpec,
    ListedRelease,
    Manifest,
    Problem,
    Snapshot,
    TableFile,
)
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
    document = json.loads(data)
    if not isinstance(document, dict) or type(document.get("format_version")) is not int:
        raise ValueError("not a manifest")
    # The version is checked first, because a later format may compute its checksum differently.
    refuse_newer_format(stored_format := document["format_version"], subject)
    if data != _close_with_checksum(data.rpartition(_CHECKSUM)[0]):
        raise ValueError("the checksum does not match")
    for migration in migrations_from(stored_format):
        document = migration.manifest(document)
    return Manifest(
        number=document["number"],
        snapshots=list(map(_decode_snapshot, document["snapshots"])),
        retired=list(map(_decode_snapshot, document["retired"])),
        records=list(map(_decode_record, document["receipts"])),
        removed=list(map(_decode_snapshot, document["removed"])),
        announced=document["announced"],
        user_files=document.get("user_files", {}),
        listings={
            name: [ListedRelease(*release) for release in releases]
            for name, releases in document.get("listings", {}).items()
        },
        exact_changes=document.get("exact_changes", []),
        format_version=stored_format,
    )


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
    return {
        "snapshot_id": snapshot.snapshot_id,
        "library": snapshot.library,
        "source": snapshot.source,
        "version": snapshot.version,
        "origin": snapshot.origin,
        "distribution": snapshot.distribution,
        "loaded_at": snapshot.loaded_at,
        "digest": snapshot.digest,
        "folder": snapshot.folder,
        "files": {
            table: {"rows": file.rows, "size": file.size, "sha256": file.sha256}
            for table, file in snapshot.files.items()
        },
        **_unless_empty("released_at", snapshot.released_at),
    }


def _decode_snapshot(stored: Document) -> Snapshot:
    return Snapshot(
        snapshot_id=stored["snapshot_id"],
        library=stored["library"],
        source=stored["source"],
        version=stored["version"],
        origin=stored["origin"],
        distribution=stored["distribution"],
        loaded_at=stored["loaded_at"],
        digest=stored["digest"],
        folder=stored["folder"],
        files={
            table: TableFile(file["rows"], file["size"], file["sha256"])
            for table, file in stored["files"].items()
        },
        released_at=stored.get("released_at"),
    )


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
        "problems": [
            {
                "origin": problem.origin,
                "severity": problem.severity,
                "code": problem.code,
                "message": problem.message,
            }
            for problem in record.problems
        ],
    }


def _decode_record(stored: Document) -> IngestRecord:
    spec = stored["input"]
    return IngestRecord(
        InputSpec(
            spec["location"],
            spec["library"],
            spec["version"],
            spec["is_standing"],
            released=tuple(spec.get("released", ())),
            all_releases=spec.get("all_releases", False),
        ),
        stored["fingerprint"],
        stored["jobs"],
        [
            Problem(problem["origin"], problem["severity"], problem["code"], problem["message"])
            for problem in stored["problems"]
        ],
    )
