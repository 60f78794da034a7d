"""Puts the findings of `impact` into words."""

import re
from collections.abc import Sequence

from sigmart_warehouse.analysis.findings import DEPRECATIONS, ImpactFinding

_MARKUP = re.compile(r":\w+:`[~.]*|`")  # of reStructuredText
_COMPUTED = re.compile(r"\{[^\W\d][^{} ]*\}|%\(\w+\)s")  # a part of a notice that its code fills in
_MAX_NAME_WORDS = 6  # a longer replacement is a sentence of the notice
_MESSAGES = {
    "keyword_removed": "{name} no longer takes {param}.",
    "name_removed": "{name} is gone.",
    "param_removed": "{name} no longer takes {param}.",
    "param_renamed": "{name}: {old} is now called {new}.",
    "param_added": "{name} now requires {param}.",
    "default_removed": "{name} now requires {param}.",
    "param_moved": "{name}: {param} has another position. Pass it by keyword.",
    "param_kind_changed": "{name}: {param} is now {kind}.",
    "default_changed": "{name}: the default of {param} changes from {old} to {new}.",
    "choice_removed": "{name}: {param} no longer accepts {old}. It takes {new}.",
    "warning_became_error": "{name} now fails, as the old release warned of {param}: {new}",
    "warning_removed": "{name} has probably changed as the old release warned: {old}",
    "kind_changed": "{name} was a {old} and is now a {new}.",
    "async_changed": "{name} changes from {old} to {new}.",
    "value_changed": "{name} changes from {old} to {new}.",
}


def describe(finding: ImpactFinding) -> str:
    """Write a finding's whole message. If it already has a first sentence, that one is kept."""
    change, new = finding.change, finding.new
    if change == "newly_deprecated":
        subject = ": ".join(filter(None, [finding.name, finding.param]))
        return _COMPUTED.sub("...", f"{subject} is now deprecated. {new or ''}").strip()
    sentences = [finding.message or _describe_change(finding)]
    if change in ("deprecated", "warning_removed", "warning_became_error"):
        sentences = [_COMPUTED.sub("...", sentences[0])]
    if (advice := finding.replacement) and advice not in finding.message:
        is_sentence = len(advice.split()) > _MAX_NAME_WORDS
        advice = _MARKUP.sub("", advice.partition(". ")[0]).rstrip(".")
        sentences.append(f"{advice}." if is_sentence else f"Use {advice} instead.")
    elif change == "name_removed" and new:
        sentences.append(f"Try {new}.")
    if keep := finding.keep:
        sentences.append(f"Pass {keep} to keep today's behaviour.")
    if finding.doubt:
        sentences.append(f"Not certain: {finding.doubt}.")
    return " ".join(sentences)


def describe_outcome(
    findings: Sequence[ImpactFinding], uses: int, unread: int, *, is_upgraded: bool
) -> str:
    """Sum up one library's findings, given the numbers of uses and of files that were not read."""
    gap = f"; {unread:,} file{'s' * (unread != 1)} could not be read" if unread else ""
    lines: dict[str, set[object]] = {"attention": set(), "deprecated": set(), "other": set()}
    for finding in findings:
        kind = "deprecated" if finding.change in DEPRECATIONS else "other"
        if not finding.accepted:
            place = (finding.file, finding.line, finding.cell, finding.cell_line)
            lines[kind if finding.section == "info" else "attention"].add(place)
    if count := len(lines["attention" if is_upgraded else "deprecated"]):
        verb = "need" if is_upgraded else "use"
        subject = f"1 line {verb}s" if count == 1 else f"{count:,} lines {verb}"
        return f"{subject} {'attention' if is_upgraded else 'something deprecated'}{gap}"
    notes = [f"{uses:,} use{'s' * (uses != 1)} checked"]
    notes += [f"{len(lines['deprecated'])} deprecated"] * bool(lines["deprecated"])
    notes += [f"{len(lines['other'])} more with --all"] * bool(lines["other"])
    outcome = "no affected line" if is_upgraded else "nothing deprecated"
    return f"{outcome} found ({', '.join(notes)}){gap}"


def _describe_change(finding: ImpactFinding) -> str:
    known = {
        key: "an unknown value" if value is None else value for key, value in vars(finding).items()
    }
    template = _MESSAGES.get(finding.change, "{name} has changed ({change}).")
    text = template.format(**known, kind=str(finding.new).replace("_", "-"))
    if finding.severity == "silent" and finding.change == "param_removed":
        return f"{text} The argument is now ignored, or goes to another parameter."
    if finding.severity == "silent" and finding.change == "keyword_removed":
        return f"{finding.name} now ignores {finding.param}."
    if finding.severity == "silent" and finding.change == "name_removed":
        return f"{text} Assigning to it no longer has an effect."
    return text
