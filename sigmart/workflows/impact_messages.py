"""Puts the findings of `impact` into words."""

from sigmart_warehouse.analysis.findings import ImpactFinding

_MESSAGES = {
    "name_removed": "{name} is gone.",
    "param_removed": "{name} no longer takes {param}.",
    "param_renamed": "{name}: {old} is now called {new}.",
    "param_added": "{name} now requires {param}.",
    "default_removed": "{name} now requires {param}.",
    "param_moved": "{name}: {param} has another position. Pass it by keyword.",
    "param_kind_changed": "{name}: {param} is now {kind}.",
    "default_changed": "{name}: the default of {param} changes from {old} to {new}.",
    "kind_changed": "{name} was a {old} and is now a {new}.",
    "async_changed": "{name} changes from {old} to {new}.",
    "value_changed": "{name} changes from {old} to {new}.",
}


def describe(finding: ImpactFinding) -> str:
    """Write a finding's whole message. If it already has a first sentence, that one is kept."""
    change, new = finding.change, finding.new
    if change == "newly_deprecated":
        subject = ": ".join(filter(None, [finding.name, finding.param]))
        return f"{subject} is now deprecated. {new or ''}".strip()
    sentences = [finding.message or _describe_change(finding)]
    if finding.replacement:
        sentences.append(f"Use {finding.replacement} instead.")
    elif change == "name_removed" and new:
        sentences.append(f"Try {new}.")
    if keep := finding.keep:
        sentences.append(f"Pass {keep} to keep today's behaviour.")
    if finding.doubt:
        sentences.append(f"Not certain: {finding.doubt}.")
    return " ".join(sentences)


def _describe_change(finding: ImpactFinding) -> str:
    known = {
        key: "an unknown value" if value is None else value for key, value in vars(finding).items()
    }
    template = _MESSAGES.get(finding.change, "{name} has changed ({change}).")
    text = template.format(**known, kind=str(finding.new).replace("_", "-"))
    if finding.severity == "silent" and finding.change == "param_removed":
        return f"{text} The argument now goes to another parameter."
    if finding.severity == "silent" and finding.change == "name_removed":
        return f"{text} Assigning to it no longer has an effect."
    return text
