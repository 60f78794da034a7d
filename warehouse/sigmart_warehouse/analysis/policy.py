"""What turns findings into a CI check: excluded modules, accepted findings and `--fail-on`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from sigmart_warehouse.analysis.findings import LIKELY, SEVERITIES, Finding
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.core.toml_file import NonBlankText, read_toml

AnyFinding = TypeVar("AnyFinding", bound=Finding)
_UNREADABLE = "unreadable_module"  # alone, it fails on no finding, but still on what was not read


def is_excluded(name: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern matches the name, or a module or class that contains it."""
    return any(fnmatchcase(f"{name}.", f"{pattern}.*") for pattern in patterns)


def drop_excluded(findings: Iterable[AnyFinding], patterns: Sequence[str]) -> list[AnyFinding]:
    """Remove the excluded names from each finding, and the findings that have no other name."""
    if not patterns:
        return list(findings)
    return [
        replace(finding, name=names[0], names=names)
        for finding in findings
        if (names := [name for name in _all_names(finding) if not is_excluded(name, patterns)])
    ]


class Acceptance(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of the accepted file. A key that it leaves out matches anything."""

    name: NonBlankText
    reason: NonBlankText
    change: str | None = None
    rule: str | None = None
    param: str | None = None
    old: str | None = None
    new: str | None = None
    severity: Literal["breaking", "silent", "info"] | None = None  # the worst that it accepts

    def covers(self, finding: Finding) -> bool:
        """Whether the entry accepts this finding."""
        keys = ("change", "rule", "old", "new")
        return (
            all(getattr(self, key) in (None, getattr(finding, key, None)) for key in keys)
            and finding.severity in SEVERITIES[SEVERITIES.index(self.severity or "breaking") :]
            and self.param in (None, finding.param, *getattr(finding, "params", ()))
            and any(fnmatchcase(name, self.name) for name in outermost_names(finding))
        )


class _AcceptedFile(msgspec.Struct, forbid_unknown_fields=True):
    accept: list[Acceptance] = []


def read_accepted(file: StrPath | None) -> list[Acceptance]:
    """Read the entries of an accepted file, if one is given."""
    return [] if file is None else read_toml(Path(file).expanduser(), _AcceptedFile).accept


def mark_accepted(
    findings: Iterable[AnyFinding], entries: Sequence[Acceptance]
) -> list[AnyFinding]:
    """Give each finding the reason of the first entry that accepts it."""
    marked = []
    for finding in findings:
        reason = next((entry.reason for entry in entries if entry.covers(finding)), None)
        marked.append(replace(finding, accepted=reason) if reason else finding)
    return marked


def unused_entries(entries: Sequence[Acceptance], findings: Sequence[Finding]) -> list[Acceptance]:
    """List the entries of the accepted file that match no finding."""
    return [entry for entry in entries if not any(map(entry.covers, findings))]


@dataclass(frozen=True)
class Threshold:
    """The findings that `--fail-on` fails on: a severity and those above it, or named rules."""

    severities: frozenset[str]
    kinds: frozenset[str]
    needs_complete: bool  # it also fails if something could not be checked

    @classmethod
    def parse(
        cls, values: Iterable[str] | None, kinds: Collection[str], *, allow_incomplete: bool = False
    ) -> "Threshold":
        """Parse the values of `--fail-on`, each of which may be a comma-separated list."""
        kinds = {*kinds, _UNREADABLE}
        asked = {word.strip() for value in values or () for word in value.split(",")}
        for word in sorted(asked - {*SEVERITIES, *kinds}):
            choices = ", ".join([*SEVERITIES, *sorted(kinds)])
            raise SigmartError("--fail-on", f"{word!r} is not known", f"Choose from: {choices}.")
        count = max((SEVERITIES.index(word) + 1 for word in asked & {*SEVERITIES}), default=0)
        needs_complete = bool(asked) and not allow_incomplete
        return cls(frozenset(SEVERITIES[:count]), frozenset(asked & kinds), needs_complete)

    def is_met_by(self, finding: Finding) -> bool:
        """Whether this finding fails the check."""
        is_listed = finding.severity in self.severities or finding.kind in self.kinds
        is_listed |= LIKELY in self.kinds and getattr(finding, "is_likely", False)
        return is_listed and not finding.accepted


def _all_names(finding: Finding) -> list[str]:
    return finding.names or [finding.name]


def outermost_names(finding: Finding) -> list[str]:
    """Leave out the members of a removed module: accepting one must not accept the others."""
    names = _all_names(finding)
    known = set(names)
    return [name for name in names if name.rpartition(".")[0] not in known]
