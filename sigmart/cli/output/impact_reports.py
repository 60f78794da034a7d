"""The report of `impact`: for a terminal, a pull-request comment, annotations or code scanning."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from sigmart.cli.output.terminal import Format, pluralize, print_rows, warn
from sigmart_impact.assessment import COLUMNS, Assessment
from sigmart_impact.model.sites import CallOutcome
from sigmart_warehouse.analysis.findings import (
    DEPRECATIONS,
    IMPACT_CHANGES,
    SECTIONS,
    ImpactFinding,
    to_rows,
)
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows, markdown_text, printable, to_markdown
from sigmart_warehouse.schema.sql_catalog import sql_files

_MAX_CODE = 160
_MAX_COMMENT = 60_000  # GitHub refuses a comment of more than 65,536 characters
_MAX_PROBLEMS = 10
_MAX_ANNOTATIONS = 10  # of each level, in one step
_COMMANDS = {"breaking": "error", "likely": "warning", "silent": "warning", "info": "notice"}
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_SARIF_LEVELS = _COMMANDS | {"info": "note"}
_SARIF_PROPERTIES = ("severity", "name", "param", "old", "new", "keep", "cell", "cell_line")


class Report(NamedTuple):
    """What `impact` has to say, in any format."""

    findings: list[ImpactFinding]
    libraries: list[str]  # a verdict for each
    summary: list[str]
    problems: list[str]

    def show(self, format: str) -> None:
        """Print the report. Only csv and json have the accepted findings."""
        findings = [finding for finding in self.findings if not finding.accepted]
        if format == "table":
            print(to_text(findings, self.libraries), end="")
        elif format == "markdown":
            print(self._as_comment(), end="")
        elif format == "github":
            print(to_annotations(findings), end="")
            warn(hidden_annotations(findings))
        elif format == "sarif":
            print(to_sarif(findings, self.problems))
        else:
            print_rows(to_rows(self.findings, COLUMNS), Format(format))

    def append_to(self, path: Path) -> None:
        """Append the report to a file, as Markdown."""
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(self._as_comment())
        except OSError as error:
            cause = f"cannot be written ({error.strerror})"
            raise SigmartError(path, cause, "Give --summary another file.") from error

    def _as_comment(self) -> str:
        findings = [finding for finding in self.findings if not finding.accepted]
        return to_comment(findings, self.libraries + self.summary, self.problems)


def summarize(result: Assessment, shows_info: bool, shows_deprecated: bool) -> list[str]:
    """Write the lines that say what was checked, what was not, and how much was found."""
    plan, lines = result.plan, []
    if plan.unused:
        lines.append(f"Upgraded, but not used in this code: {', '.join(plan.unused)}.")
    if not (result.passes or result.findings):
        if result.unchecked:
            return lines if plan.has_checked else ["No library was checked."]
        if plan.entries or lines:
            return lines
        if plan.is_discovered:
            return ["The code imports nothing but itself and the standard library."]
        return ["No library changes its version."]
    if result.passes:
        lines += _describe_coverage(result)
    return [*lines, _count_findings(result, shows_info, shows_deprecated)]


def _describe_coverage(result: Assessment) -> list[str]:
    upgrades = (upgrade for done in result.passes for upgrade in done.upgrades)
    libraries = ", ".join(dict.fromkeys(upgrade.old.library for upgrade in upgrades))
    scanned, total = sum(scan.scanned_files for scan in result.scans), len(result.project.files)
    files = (
        pluralize(total, "file")
        if scanned == total
        else f"{scanned:,} of {pluralize(total, 'file')}"
    )
    calls = describe_calls(libraries, *(result.calls[outcome] for outcome in CallOutcome))
    unseen = "changes of behaviour that show in no signature or default"
    if result.calls[CallOutcome.unresolved]:
        unseen = f"the calls that are not resolved (--unresolved lists them), and {unseen}"
    return [f"Scanned {files}. {calls}", f"Not checked: {unseen}."]


def describe_calls(libraries: str, resolved: int, other: int, unresolved: int) -> str:
    """Say how many of a project's calls were resolved."""
    return (
        f"Calls: {resolved:,} resolved to {libraries}, {other:,} to other code, "
        f"{unresolved:,} not resolved."
    )


def _count_findings(result: Assessment, shows_info: bool, shows_deprecated: bool) -> str:
    open_findings = [finding for finding in result.findings if not finding.accepted]
    calls, accepted = merge_causes(open_findings), len(result.findings) - len(open_findings)
    counts = Counter(finding.section for finding in calls)
    deprecated = {finding.finding for finding in open_findings if finding.change in DEPRECATIONS}
    parts = [f"{counts['breaking']} breaking"]
    parts += [f"{counts['likely']} likely to break"] * bool(counts["likely"])
    parts.append(f"{counts['silent']} silent")
    parts += [f"{len(deprecated)} deprecated"] * shows_deprecated
    parts += [f"{accepted} accepted"] * bool(accepted)
    parts += [f"{result.ignored} ignored by a comment"] * bool(result.ignored)
    text = f"{', '.join(parts)}."
    if doubtful := sum(bool(finding.doubt) and finding.section == "info" for finding in calls):
        hint = "" if shows_info else "; --all lists them"
        text += f" {doubtful} more could not be proven, or may not matter{hint}."
    return text


def place(finding: ImpactFinding) -> str:
    """Format a finding's file and line, or its notebook cell."""
    if finding.cell is None:
        return f"{finding.file}:{finding.line}"
    return f"{finding.file}, cell {finding.cell}, line {finding.cell_line}"


def located_message(finding: ImpactFinding) -> str:
    """Prefix the message with its notebook cell, for tools that show only a line of the file."""
    cell = f"Cell {finding.cell}, line {finding.cell_line}: " if finding.cell else ""
    return f"{cell}{finding.message}"


def _code(finding: ImpactFinding) -> str:
    code = finding.code
    return code if len(code) <= _MAX_CODE else f"{code[:_MAX_CODE]}..."


def _rank(finding: ImpactFinding) -> tuple[int, int]:
    """Within a severity, what may raise comes before a default, and that before a deprecation."""
    mildness = {"default_changed": 1, "newly_deprecated": 2, "deprecated": 2}.get(finding.change, 0)
    return SECTIONS.index(finding.section), mildness


def group_by_call(findings: Sequence[ImpactFinding]) -> list[list[ImpactFinding]]:
    """Collect the causes of each call, the most severe first."""
    calls: dict[int, list[ImpactFinding]] = {}
    for finding in findings:
        calls.setdefault(finding.finding, []).append(finding)
    return [sorted(causes, key=_rank) for causes in calls.values()]


def merge_causes(findings: Sequence[ImpactFinding]) -> list[ImpactFinding]:
    """Reduce each call to its most severe cause, with the messages of all its causes."""
    return [
        replace(causes[0], message=" ".join(dict.fromkeys(cause.message for cause in causes)))
        for causes in group_by_call(findings)
    ]


def to_text(findings: Sequence[ImpactFinding], libraries: Sequence[str] = ()) -> str:
    """Render each set of causes once, followed by its lines, since a person decides on it once."""
    places: dict[tuple[str, ...], dict[str, None]] = {}
    for causes in sorted(group_by_call(findings), key=lambda causes: _rank(causes[0])):
        heading = tuple(dict.fromkeys(f"{cause.section}: {cause.message}" for cause in causes))
        places.setdefault(heading, {})[f"  {place(causes[0])}: {_code(causes[0])}"] = None
    lines = [*libraries, ""] if libraries else []
    lines += [line for heading, group in places.items() for line in (*heading, *group, "")]
    return "".join(f"{printable(line)}\n" for line in lines)


def to_comment(
    findings: Sequence[ImpactFinding], summary: Sequence[str], problems: Sequence[str]
) -> str:
    """Render a pull-request comment. The most severe findings come first, in case it is cut."""
    notes = [*summary, *(f"Warning: {problem}" for problem in problems[:_MAX_PROBLEMS])]
    if len(problems) > _MAX_PROBLEMS:
        notes.append(f"And {len(problems) - _MAX_PROBLEMS} more warnings.")
    text = "### Upgrade impact\n\n" + "".join(f"- {markdown_text(note)}\n" for note in notes)
    if not findings:
        return text
    ordered = sorted(merge_causes(findings), key=_rank)
    values = [
        (finding.section, place(finding), _code(finding), finding.message) for finding in ordered
    ]
    lines = to_markdown(Rows(["Severity", "Where", "Code", "Change"], values)).splitlines(True)
    text += "\n"
    for number, line in enumerate(lines):
        if len(text) + len(line) > _MAX_COMMENT:
            return f"{text}\nAnd {len(lines) - number} more findings.\n"
        text += line
    return text


def to_annotations(findings: Sequence[ImpactFinding]) -> str:
    """Render the workflow commands that GitHub Actions shows on the lines of a pull request."""
    lines = []
    for finding in merge_causes(findings):
        title = f"{finding.section}: {finding.name}"
        facts = {"file": finding.file, "line": finding.line, "endLine": finding.end_line}
        properties = ",".join(f"{k}={_property(v)}" for k, v in {**facts, "title": title}.items())
        message = _escaped(located_message(finding))
        lines.append(f"::{_COMMANDS[finding.section]} {properties}::{message}\n")
    return "".join(lines)


def hidden_annotations(findings: Sequence[ImpactFinding]) -> list[str]:
    """Warn if there are more annotations of one level than GitHub shows."""
    levels = (finding.section.replace("likely", "silent") for finding in merge_causes(findings))
    counts = Counter(levels)
    return [
        f"GitHub shows only {_MAX_ANNOTATIONS} of the {count} {severity} annotations. "
        "--format markdown lists them all."
        for severity, count in counts.items()
        if count > _MAX_ANNOTATIONS
    ]


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(value: object) -> str:
    return _escaped(str(value)).replace(":", "%3A").replace(",", "%2C")


def to_sarif(findings: Sequence[ImpactFinding], problems: Sequence[str]) -> str:
    """Render findings and warnings as a SARIF 2.1.0 log."""
    findings = merge_causes(findings)
    kinds = sorted({finding.change for finding in findings})
    notifications = [{"level": "warning", "message": _sarif_text(problem)} for problem in problems]
    run = {
        "tool": {"driver": {"name": "sigmart", "rules": list(map(_sarif_rule, kinds))}},
        # GitHub rejects the whole file if this is false, so a gap is only a notification.
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_sarif_result(finding, kinds.index(finding.change)) for finding in findings],
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_rule(kind: str) -> dict[str, Any]:
    summary = IMPACT_CHANGES.get(kind) or next(
        file.summary for file in sql_files().values() if file.fields.get("rule") == kind
    )
    short, full = _sarif_text(summary.partition(". ")[0].rstrip(".") + "."), _sarif_text(summary)
    # GitHub's code scanning requires all three.
    return {"id": kind, "shortDescription": short, "fullDescription": full, "help": full}


def _sarif_result(finding: ImpactFinding, rule_index: int) -> dict[str, Any]:
    path = Path(finding.file)
    location = {
        "artifactLocation": {
            "uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
        },
        "region": {"startLine": finding.line, "endLine": finding.end_line},
    }
    return {
        "ruleId": finding.change,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[finding.section],
        "message": _sarif_text(located_message(finding)),
        "locations": [{"physicalLocation": location}],
        "properties": {
            key: value for key in _SARIF_PROPERTIES if (value := getattr(finding, key)) is not None
        },
    }


def _sarif_text(text: str) -> dict[str, str]:
    """Square brackets would start a link, and braces a placeholder."""
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
