"""The rows that `diff`, `audit` and `impact` report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from sigmart_warehouse.core.formats import Rows

SEVERITIES = ("breaking", "silent", "info")  # the most severe first
LIKELY = "likely"  # the info findings of `impact` that probably break
SECTIONS = ("breaking", LIKELY, "silent", "info")  # of the report of `impact`
DEPRECATIONS = ("deprecated", "newly_deprecated")
_REMOVALS = ("name_removed", "param_removed", "param_renamed", "keyword_removed", "choice_removed")
# The kinds of change that only `impact` reports. The others are the rules in sql/changes.
IMPACT_CHANGES = {
    "deprecated": "The code uses something that was already deprecated before the upgrade.",
    "override_mismatch": "The library calls a method with arguments that your override rejects.",
    "return_changed": "A call returns another class, which lacks a member that the code uses.",
}


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What all findings have in common. The fields are named after the columns of the SQL."""

    name: str
    names: list[str]  # every public name that the finding applies to, `name` first
    severity: str
    param: str | None
    accepted: str | None = None  # the reason that the accepted file gives for it

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Build a finding from a row of a query, ignoring columns that it has no field for."""
        names = (field.name for field in fields(cls))
        return cls(**{name: record[name] for name in names if name in record})

    @property
    def kind(self) -> str:
        """The name of the SQL rule that found it."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Change(Finding):
    """A difference between two releases: a row of `snapshot_changes`."""

    change: str
    old: str | None
    new: str | None
    params: list[str]
    old_written: str | None
    new_written: str | None
    affects: str | None
    is_proven: bool
    note: str | None
    file: str | None
    line: int | None
    was_deprecated: bool | None
    bump: str | None

    @property
    def is_removal(self) -> bool:
        """Whether it takes away something that could have been deprecated first."""
        is_restricted = self.change == "param_kind_changed" and self.affects is not None
        return is_restricted or self.change in _REMOVALS

    @property
    def kind(self) -> str:
        """The kind of change, such as `default_changed`."""
        return self.change

    @property
    def is_shown_by_default(self) -> bool:
        """Whether `diff` lists it without `--all`."""
        return self.severity != "info" and not self.accepted


@dataclass(frozen=True, kw_only=True)
class AuditFinding(Finding):
    """An inconsistency within one release: a row of `snapshot_audit`."""

    rule: str
    evidence: str
    file: str | None
    line: int | None

    @property
    def kind(self) -> str:
        """The audit rule, such as `mutable_default`."""
        return self.rule


@dataclass(frozen=True, kw_only=True)
class ImpactFinding(Finding):
    """One cause that affects a line of a user's code: a row of `call_impact`, with its text."""

    site_id: int
    library: str
    change: str
    old: str | None
    new: str | None
    file: str
    line: int
    end_line: int
    cell: int | None
    cell_line: int | None
    keep: str | None  # the argument to pass to keep the old behaviour
    doubt: str | None  # why the finding is not certain
    is_likely: bool = False  # it has a doubt, but probably breaks
    replacement: str | None = None  # what the old release's deprecation notice says to use
    snapshot_id: str | None = None  # of the old release; None for a package that was dropped
    finding: int = 0  # the causes that affect one call share this number
    message: str = ""
    code: str = ""

    @property
    def section(self) -> str:
        """The part of a report that it belongs in: one of SECTIONS."""
        return LIKELY if self.is_likely else self.severity

    def is_shown(self, shows_all: bool, shows_deprecated: bool) -> bool:
        """Whether `impact` lists it with these options."""
        is_asked_for = shows_deprecated and self.change in DEPRECATIONS
        return shows_all or is_asked_for or self.section != "info"

    @property
    def kind(self) -> str:
        """The kind of change, such as `param_removed`."""
        return self.change


def to_rows(findings: Iterable[Finding], columns: Sequence[str]) -> Rows:
    """Lay findings out as rows with the given columns."""
    values = [tuple(getattr(finding, column) for column in columns) for finding in findings]
    return Rows(list(columns), values)
