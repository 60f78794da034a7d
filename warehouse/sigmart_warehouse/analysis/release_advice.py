"""What a diff means for a release: the causes behind its rows, and the version that it needs."""

from collections.abc import Hashable, Sequence

from sigmart_warehouse.analysis.findings import Change

BUMPS = ("patch", "minor", "major")  # the smallest first
_SMALLEST_GROUP = 3


def group_by_cause(changes: Sequence[Change]) -> list[list[Change]]:
    """Collect the rows that make the same change to different callables, keeping their order."""
    groups: dict[Hashable, list[Change]] = {}
    for change in changes:
        groups.setdefault(_cause(change), []).append(change)
    result = []
    for change in changes:
        group = groups[_cause(change)]
        if len(group) < _SMALLEST_GROUP:
            result.append([change])
        elif change is group[0]:
            result.append(group)
    return result


def _cause(change: Change) -> Hashable:
    if change.param is None and change.old is None and change.new is None:
        return id(change)  # nothing shows that two removed or added names have one cause
    # One `*` or `/` is the same change, whichever parameters follow it.
    param = None if change.change == "param_kind_changed" else change.param
    outcome = change.severity, change.is_proven, change.accepted
    return change.change, param, change.old, change.new, outcome


def needed_bump(changes: Sequence[Change]) -> str:
    """Return the largest bump that a proven change needs. An accepted change counts too."""
    return max((change.bump for change in changes if change.bump), key=BUMPS.index, default="patch")


def next_version(version: str, bump: str) -> str | None:
    """Return the first version after this one that allows the bump, by semantic versioning.

    Before 1.0 a minor release may break, and a patch release may add. The result is None for a
    pre-release, which promises nothing, and for a version that is a date.
    """
    from packaging.version import Version

    parsed = Version(version)
    if parsed.is_prerelease or parsed.epoch or parsed.major >= 1000:
        return None
    major, minor, patch = parsed.major, parsed.minor, parsed.micro
    if bump == "major":
        return f"{major + 1}.0.0" if major else f"0.{minor + 1}.0"
    if bump == "minor" and major:
        return f"{major}.{minor + 1}.0"
    return f"{major}.{minor}.{patch + 1}"
