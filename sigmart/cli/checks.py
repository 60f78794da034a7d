"""The warnings and exit statuses that `diff`, `audit` and `impact` share as CI checks."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from sigmart.cli.output.terminal import pluralize, say, warn
from sigmart_warehouse.analysis.findings import Finding
from sigmart_warehouse.analysis.policy import (
    Acceptance,
    AnyFinding,
    Threshold,
    mark_accepted,
    read_accepted,
    unused_entries,
)
from sigmart_warehouse.core.errors import SigmartError

_DEFAULT_REASON = "Accepted in bulk, and not reviewed yet."


@dataclass(frozen=True)
class AcceptedFile:
    """The file that --accepted names, with what --update-accepted asks to write to it."""

    entries: list[Acceptance]
    path: Path | None = None  # None if it is only read
    reason: str = _DEFAULT_REASON

    @classmethod
    def from_options(cls, path: Path | None, updates: bool, reason: str | None) -> "AcceptedFile":
        """Check the options and read the file, which need not exist if it is to be written."""
        if reason is not None and not (updates and reason.strip()):
            raise typer.BadParameter("--reason needs --update-accepted, and cannot be empty.")
        if path is None:
            if updates:
                raise typer.BadParameter("--update-accepted needs --accepted FILE.")
            return cls([])
        is_missing = not os.path.exists(path.expanduser())
        if is_missing and not updates:
            remedy = "Check the path, or create the file with --update-accepted."
            raise SigmartError(path, "cannot be read (no such file)", remedy)
        entries = [] if is_missing else read_accepted(path)
        return cls(entries, path if updates else None, reason or _DEFAULT_REASON)

    def update(
        self, findings: list[AnyFinding], is_listed: Callable[[AnyFinding], bool]
    ) -> list[AnyFinding]:
        """Add the listed findings to the file if that was asked for, and mark them as accepted."""
        if self.path is None:
            return findings
        from sigmart_warehouse.analysis.accepted_file import append_accepted

        listed = [finding for finding in findings if is_listed(finding)]
        added = append_accepted(self.path, listed, self.reason)
        say(f"Entries in {self.path}: {len(added)} added, {len(self.entries)} kept.")
        return mark_accepted(findings, [*self.entries, *added])


def warn_of_unused(entries: Sequence[Acceptance], findings: Sequence[Finding]) -> None:
    """Warn of each entry of the accepted file that matches no finding."""
    for entry in unused_entries(entries, findings):
        what = " ".join(filter(None, [entry.name, entry.param, entry.change or entry.rule]))
        warn([f"the accepted entry for {what} matches nothing."])


def exit_if_failed(
    threshold: Threshold, findings: Sequence[Finding], unchecked: Sequence[str] = ()
) -> None:
    """Name what could not be checked, and exit with status 1 if that or a finding fails."""
    warn([f"not checked: {part}" for part in unchecked], "`sigmart sql diagnostics` lists them all")
    failures = []
    if count := sum(map(threshold.is_met_by, findings)):
        failures.append(f"--fail-on is met by {count} of the findings.")
    if unchecked and threshold.needs_complete:
        failures.append(
            f"{pluralize(len(unchecked), 'part')} could not be checked, as the warnings say. "
            "--allow-incomplete lets that pass."
        )
    for failure in failures:
        say(f"Failed: {failure}")
    if failures:
        raise typer.Exit(1)
