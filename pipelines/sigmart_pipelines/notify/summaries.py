"""Compares each new release with the one before it, and posts the summary to the webhook."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.notify.webhook import build_payload, post
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.analysis.findings import Change
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Problem
from sigmart_warehouse.lake.new_releases import (
    NewRelease,
    loaded_announcement_keys,
    new_releases,
)
from sigmart_warehouse.query.selection import best_pair, project_snapshots, snapshots_of_release

_LINES_IN_TEXT = 10
_ROWS_IN_PAYLOAD = 100
_LONGEST_VALUE = 200
_PAYLOAD_BYTES = 16_000  # Teams takes 28,000, and gets the text twice besides
_TOO_LARGE = ("HTTP 400", "HTTP 413")
_FIELDS = ("name", "change", "severity", "param", "old", "new")


@dataclass(frozen=True)
class ReleaseSummary:
    """What a new release changes compared with the one before it."""

    release: NewRelease
    changes: list[Change]  # the most severe first

    @property
    def counts(self) -> dict[str, int]:
        """The number of changes of each severity, and of unproven ones."""
        counts = Counter(change.severity for change in self.changes)
        unproven = sum(not change.is_proven for change in self.changes)
        return {severity: counts[severity] for severity in ("breaking", "silent", "info")} | {
            "unproven": unproven
        }

    @property
    def notable(self) -> list[Change]:
        """The changes to list. Changed defaults come first, because they raise no error."""
        rows = [change for change in self.changes if change.severity != "info"]
        return sorted(rows, key=lambda change: change.change != "default_changed")

    @property
    def text(self) -> str:
        """The summary for people to read."""
        release, counts = self.release, self.counts
        lines = [
            f"{release.name} {release.version} against {release.previous}: "
            f"{counts['breaking']} breaking, {counts['silent']} silent, {counts['info']} other "
            "changes" + (f", of which {counts['unproven']} unproven" if counts["unproven"] else "")
        ]
        lines += [f"- {_describe(change)}" for change in self.notable[:_LINES_IN_TEXT]]
        command = f"sigmart diff {release.name} {release.previous} {release.version}"
        return "\n".join([*lines, f"To see them all: {command} --all"])

    def payload(self) -> dict[str, Any]:
        """Build the summary for programs to read."""
        rows = [
            {field: _shorten(getattr(change, field), _LONGEST_VALUE) for field in _FIELDS}
            for change in self.notable[:_ROWS_IN_PAYLOAD]
        ]
        while len(json.dumps(rows)) > _PAYLOAD_BYTES:
            rows.pop()
        return {
            "library": self.release.name,
            "old_version": self.release.previous,
            "new_version": self.release.version,
            "counts": self.counts,
            "changes": rows,
        }


def _describe(row: Change) -> str:
    subject = f"{row.name}({row.param})" if row.param else row.name
    line = f"{subject}: {row.change.replace('_', ' ')}"
    if row.old is not None and row.new is not None:
        line += f" from {_shorten(row.old, 80)} to {_shorten(row.new, 80)}"
    return " ".join(line.split())[:400]


def _shorten(text: str | None, length: int) -> str | None:
    return f"{text[: length - 3]}..." if text and len(text) > length else text


def announce(home: Home, settings: Settings) -> tuple[list[ReleaseSummary], list[Problem]]:
    """Summarize and post the new releases, and list what went wrong. The caller holds the lock."""
    lake = Lake.of(home)
    summaries, problems = [], []
    for release in new_releases(lake.manifest()):
        try:
            summaries.append(summary := _summarize(home, release, settings))
            if settings.webhook:
                _post(settings.webhook, summary)
            _mark(lake, {release.key})
        except SigmartError as error:
            problems.append(Problem(error.subject, "warning", "news_waiting", error.explanation))
            if isinstance(error, _WebhookDown):
                break
    if not problems:
        mark_announced(lake)
    return summaries, problems


class _WebhookDown(SigmartError):
    """The webhook would take no other summary either."""


def mark_announced(lake: Lake) -> None:
    """Record that no loaded release is news any more. The caller holds the lock."""
    manifest = lake.manifest()
    if unmarked := loaded_announcement_keys(manifest) - set(manifest.announced):
        _mark(lake, unmarked)


def _mark(lake: Lake, marks: set[str]) -> None:
    lake.commit(lambda latest: replace(latest, announced=sorted(marks.union(latest.announced))))


def _summarize(home: Home, release: NewRelease, settings: Settings) -> ReleaseSummary:
    loaded = project_snapshots(home, release.library, release.project)
    old, new = best_pair(
        *(snapshots_of_release(loaded, version) for version in (release.previous, release.version))
    )
    return ReleaseSummary(
        release, changes_between(home, old.snapshot_id, new.snapshot_id, settings.exclude)
    )


def _post(address: str, summary: ReleaseSummary) -> None:
    release = f"{summary.release.name} {summary.release.version}"
    text, facts = summary.text, summary.payload()
    reason = post(address, build_payload(address, text, facts), key=f"sigmart {release}")
    if reason in _TOO_LARGE:
        headline = build_payload(address, text.partition("\n")[0], facts | {"changes": []})
        reason = post(address, headline, key=f"sigmart {release} headline")
    if reason:
        cause = f"the summary of {release} could not be delivered ({reason})"
        error = SigmartError if reason in _TOO_LARGE else _WebhookDown
        raise error("the webhook", cause, "Check its address; the next run tries again.")
