"""`impact` findings for a terminal, a pull-request comment and GitHub's annotations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sigmart_warehouse.analysis.findings import SECTIONS, ImpactFinding
from sigmart_warehouse.core.formats import Rows, markdown_text, printable, to_markdown

_MAX_CODE = 160
_MAX_COMMENT = 60_000  # GitHub refuses a comment of more than 65,536 characters
_MAX_PROBLEMS = 10
_MAX_ANNOTATIONS = 10  # of each level, in one step
_COMMANDS = {"breaking": "error", "likely": "warning", "silent": "warning", "info": "notice"}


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
