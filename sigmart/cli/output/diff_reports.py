"""A diff for people: one row for each cause, and advice on the release."""

from collections import Counter
from collections.abc import Sequence

from sigmart.api.diff import COLUMNS, Comparison
from sigmart.cli.output.terminal import Format, pluralize, print_rows, say
from sigmart_pipelines.releases import Release
from sigmart_warehouse.analysis.findings import Change, to_rows
from sigmart_warehouse.analysis.release_advice import group_by_cause, needed_bump, next_version
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.versions import version_key

_COLUMNS = ["severity", "change", "name", "param", "old", "new", "note", "location"]
_MOST_NAMES, _EXAMPLES = 6, 3  # a larger group is shown by its first few names
_NOTICES = {True: "deprecated first", False: "not deprecated first", None: "deprecation unknown"}
_REASONS = {
    "major": "existing code may fail or behave differently",
    "minor": "the interface has additions or new deprecations",
    "patch": "no proven change affects callers",
}


def print_changes(
    changes: Sequence[Change], comparison: Comparison, format: Format, *, group: bool
) -> None:
    """Print the changes. With `group`, a table or Markdown has those of one cause in one row."""
    if format in (Format.csv, Format.json):
        print_rows(to_rows(changes, COLUMNS), format)
        return
    groups = group_by_cause(changes) if group else [[change] for change in changes]
    if groups:
        print_rows(Rows(_COLUMNS, [_row(one, comparison) for one in groups]), format)
    if len(groups) < len(changes):
        say(f"{len(changes)} changes are grouped by cause. --no-group lists each with its line.")


def _row(group: Sequence[Change], comparison: Comparison) -> tuple[str, ...]:
    first = group[0]
    notices = Counter(_NOTICES[change.was_deprecated] for change in group if change.is_removal)
    cells = vars(first).copy()
    if len(group) == 1:
        others = len(first.names) - 1
        notes = [first.note, pluralize(others, "more name") if others else None, *notices]
        side = comparison.old if first.change == "name_removed" else comparison.new
        cells["location"] = side.locate(first.file, first.line)
    else:
        named = group if len(group) <= _MOST_NAMES else group[:_EXAMPLES]
        names = ", ".join(change.name for change in named)
        more = f" and {len(group) - len(named)} more" * (len(group) > len(named))
        shared_note = first.note if all(change.note == first.note for change in group) else None
        notes = [names + more, shared_note, *(f"{n} {notice}" for notice, n in notices.items())]
        files = {change.file for change in group}
        cells["name"] = f"{len(group)} definitions"
        cells["param"] = first.param if len({change.param for change in group}) == 1 else "(many)"
        cells["location"] = (
            comparison.new.locate(first.file, None) if len(files) == 1 else f"{len(files)} files"
        )
    notes.append(first.accepted and f"accepted: {first.accepted}")
    cells["note"] = "; ".join(filter(None, notes))
    return tuple(cells[key] or "" for key in _COLUMNS)


def summarize(comparison: Comparison, everything: bool) -> None:
    """Count the changes, and say what they mean for the release."""
    unread = comparison.unchecked
    old, new, findings = comparison.old.snapshot, comparison.new.snapshot, comparison.changes
    open_findings = [finding for finding in findings if not finding.accepted]
    counts = Counter(finding.severity for finding in open_findings)
    counts["accepted"] = len(findings) - len(open_findings)
    parts = [f"{counts[severity]} {severity}" for severity in ("breaking", "silent", "info")]
    parts += [f"{counts['accepted']} accepted"] * bool(counts["accepted"])
    has_hidden = not everything and any(not change.is_shown_by_default for change in findings)
    hint = " --all shows every row." if has_hidden else ""
    nothing = "No changes in the modules that were compared." if unread else "No changes."
    say(f"{', '.join(parts)}.{hint}" if findings else nothing)
    if unproven := sum(not finding.is_proven for finding in open_findings):
        say(f"To check by hand: {unproven} of the info rows, which are not proven.")
    if "mypy" in (old.source, new.source):
        say("A mypy cache does not contain default values, so they were not compared.")
    if old.source != new.source:
        say("The sources differ, so annotations and deprecations were not compared.")
    if removals := _describe_removals(findings, comparison.old):
        say(removals)
    if findings or unread:
        say(_describe_bump(comparison))


def _describe_removals(changes: Sequence[Change], old: Release) -> str | None:
    """Count the removals that were deprecated first. None if nothing was removed."""
    counts = Counter(
        change.was_deprecated
        for change in changes
        if change.is_removal and change.severity != "info"
    )
    if not counts:
        return None
    unknown = f", {counts[None]} unknown" * bool(counts[None])
    where = old.git_reference or old.version or "the old release"
    return f"Removals: {counts[True]} deprecated in {where}, {counts[False]} not{unknown}."


def _describe_bump(comparison: Comparison) -> str:
    """Say which version the changes need, and whether the new version is high enough."""
    old, new, changes, unread = comparison
    bump = needed_bump(changes)
    if unread and bump != "major":
        return "Version bump needed: unknown, as not everything could be compared."
    is_complete = old.snapshot.source == new.snapshot.source == "source"
    is_certain = bump == "major" or (is_complete and all(change.bump for change in changes))
    text = f"Version bump needed: {'at least ' * (not is_certain)}{bump}, as {_REASONS[bump]}."
    if not old.version or not (wanted := next_version(old.version, bump)):
        return text
    if new.version and version_key(new.version) <= version_key(old.version):
        return text
    early = " (before 1.0, each bump is one step smaller)" * (
        wanted.startswith("0.") and bump != "patch"
    )
    text += f" After {old.version}, that is {wanted}{early}."
    # A pre-release of the wanted version is high enough.
    if new.version and version_key(new.version) < version_key(f"{wanted}.dev0"):
        text += f" {new.version} is too low."
    return text
