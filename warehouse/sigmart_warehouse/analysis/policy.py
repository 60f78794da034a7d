"""What turns a list of findings into a check: exclusions, accepted findings and a threshold.

A finding is a row with `name`, `severity` and a kind under `change` or `rule`.
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import StrPath

Finding = dict[str, Any]

CHANGE_SEVERITIES = ("breaking", "silent", "info")  # the worst first

_SHAPE = 'Each entry is: [[accept]], name = "shop.pay", reason = "why", each on its own line.'


def is_within(name: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern matches the name, or a module or class that holds it."""
    return any(fnmatchcase(f"{name}.", f"{each}.*") for each in patterns)


def without_excluded(findings: Iterable[Finding], patterns: Sequence[str]) -> list[Finding]:
    """A finding stays, under its other names, while any of its names is outside the patterns."""
    if not patterns:
        return list(findings)
    kept = []
    for finding in findings:
        names = [each for each in _names(finding) if not is_within(each, patterns)]
        if names and "names" in finding:
            kept.append({**finding, "name": names[0], "names": names})
        elif names:
            kept.append(finding)
    return kept


@dataclass(frozen=True)
class Acceptance:
    """An entry of the accepted file. What it leaves out matches anything."""

    name: str
    reason: str
    change: str | None = None
    rule: str | None = None
    param: str | None = None
    old: str | None = None
    new: str | None = None

    def covers(self, finding: Finding) -> bool:
        stated = {key: getattr(self, key) for key in ("change", "rule", "old", "new")}
        return (
            all(value in (None, finding.get(key)) for key, value in stated.items())
            and self.param in (None, finding.get("param"), *finding.get("params", ()))
            and any(fnmatchcase(each, self.name) for each in _own_names(finding))
        )


def read_accepted(file: StrPath | None) -> list[Acceptance]:
    if file is None:
        return []
    path = Path(file).expanduser()
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        document = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except OSError as error:
        raise SigmartError(path, f"cannot be read ({error.strerror})", "Check the path.") from error
    except UnicodeDecodeError as error:
        raise SigmartError(path, "not UTF-8 text", "Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SigmartError(path, f"not valid TOML ({error})", _SHAPE) from error
    entries = document.pop("accept", [])
    if document or not isinstance(entries, list):
        raise SigmartError(path, f"{next(iter(document), 'accept')} is not [[accept]]", _SHAPE)
    return [_acceptance(f"{path}, entry {number}", each) for number, each in enumerate(entries, 1)]


def _acceptance(place: str, entry: object) -> Acceptance:
    if not isinstance(entry, dict):
        raise SigmartError(place, "not a table", _SHAPE)
    keys = [each.name for each in fields(Acceptance)]
    for key, value in entry.items():
        if key not in keys:
            raise SigmartError(place, f"unknown key {key}", f"The keys are: {', '.join(keys)}.")
        if not isinstance(value, str):
            raise SigmartError(place, f"{key} is not text", "Put it in quotes.")
    for key in ("name", "reason"):
        if not entry.get(key, "").strip():
            raise SigmartError(place, f"has no {key}", _SHAPE)
    return Acceptance(**entry)


def mark_accepted(findings: Iterable[Finding], accepted: Sequence[Acceptance]) -> list[Finding]:
    """Adds `accepted`: the reason given for the finding, or None."""
    return [
        {**finding, "accepted": next((e.reason for e in accepted if e.covers(finding)), None)}
        for finding in findings
    ]


def unused(accepted: Sequence[Acceptance], findings: Sequence[Finding]) -> list[Acceptance]:
    return [each for each in accepted if not any(map(each.covers, findings))]


@dataclass(frozen=True)
class Threshold:
    """What `--fail-on` asks for: a severity with those above it, or kinds of finding."""

    severities: frozenset[str]
    kinds: frozenset[str]

    @classmethod
    def parse(cls, words: Iterable[str] | None, kinds: Collection[str]) -> "Threshold":
        """A word may be a list with commas."""
        severities = CHANGE_SEVERITIES
        asked = {each.strip() for word in words or () for each in word.split(",")}
        for word in sorted(asked - {*severities, *kinds}):
            choices = ", ".join([*severities, *sorted(kinds)])
            raise SigmartError("--fail-on", f"{word!r} is not known", f"Choose from: {choices}.")
        count = max((severities.index(each) + 1 for each in asked & {*severities}), default=0)
        return cls(frozenset(severities[:count]), frozenset(asked & {*kinds}))

    def failures(self, findings: Iterable[Finding]) -> list[Finding]:
        return [
            each
            for each in findings
            if not each.get("accepted")
            and (
                each["severity"] in self.severities
                or each.get("change", each.get("rule")) in self.kinds
            )
        ]


def _names(finding: Finding) -> list[str]:
    return finding.get("names") or [finding["name"]]


def _own_names(finding: Finding) -> list[str]:
    """Not those inside a removed module: to accept one of them is not to accept the rest."""
    names = _names(finding)
    known = set(names)
    return [each for each in names if each.rpartition(".")[0] not in known]
