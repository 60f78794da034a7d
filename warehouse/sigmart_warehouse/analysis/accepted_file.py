"""Adds findings to the accepted file, keeping its entries, comments and layout."""

import glob
from collections.abc import Iterable
from pathlib import Path

import msgspec
import tomlkit
from tomlkit.items import Array

from sigmart_warehouse.analysis.findings import AuditFinding, Finding
from sigmart_warehouse.analysis.policy import Acceptance, outermost_names
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import writing
from sigmart_warehouse.core.text import decode_text

_KEYS = ("name", "change", "rule", "param", "old", "new", "severity", "reason")


def append_accepted(file: Path, findings: Iterable[Finding], reason: str) -> list[Acceptance]:
    """Add an entry for each finding that is not accepted yet, and return the new entries.

    The file is created if it is missing. The caller has validated it with `read_accepted`.
    """
    wanted = (_entry_for(finding, reason) for finding in findings if not finding.accepted)
    entries = sorted(dict.fromkeys(wanted), key=lambda entry: entry.name)
    target = file.expanduser().resolve()  # a symlink stays one
    with writing(file, "Check the folder and its permissions."):
        status = target.stat() if target.exists() else None
        if entries or not status:
            text = decode_text(target.read_bytes()) if status else ""
            write_atomically(target, _append(text, entries).encode(), like=status)
    return entries


def _entry_for(finding: Finding, reason: str) -> Acceptance:
    """Name the values or the severity too, so that a later change to the parameter is reported."""
    is_audit = isinstance(finding, AuditFinding)
    return Acceptance(
        name=glob.escape(outermost_names(finding)[0]),
        reason=reason,
        change=None if is_audit else finding.kind,
        rule=finding.kind if is_audit else None,
        param=finding.param,
        old=getattr(finding, "old", None),
        new=getattr(finding, "new", None),
        severity=finding.severity if is_audit else None,  # type: ignore[arg-type]
    )


def _append(text: str, entries: list[Acceptance]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    tables = [
        {key: fields[key] for key in _KEYS if fields[key] is not None}
        for fields in map(msgspec.structs.asdict, entries)
    ]
    document = tomlkit.parse(text)
    if isinstance(listed := document.get("accept"), Array):  # written as accept = [{...}]
        for table in tables:
            inline = tomlkit.inline_table()
            inline.update(table)
            listed.append(inline)
        text = tomlkit.dumps(document)
    elif tables:
        text = text.rstrip("\n") + "\n\n" * bool(text.strip()) + tomlkit.dumps({"accept": tables})
    return text.replace("\n", newline)
