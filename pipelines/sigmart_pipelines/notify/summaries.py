"""Compares each new release with the one before it, and posts the summary to the webhook."""

import html
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.notify.webhook import post
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.analysis.findings import Change, to_rows
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Problem
from sigmart_warehouse.lake.new_releases import NewRelease, loaded_marks, mark_of, new_releases
from sigmart_warehouse.query.selection import best_pair, loaded_releases, snapshots_of

_LINES_IN_TEXT = 10
_ROWS_IN_PAYLOAD = 100
_FIELDS = ("name", "change", "severity", "param", "old", "new")


@dataclass(frozen=True)
class Story:
    release: NewRelease
    changes: list[Change]  # the worst first

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(each.severity for each in self.changes)
        unproven = sum(not each.is_proven for each in self.changes)
        return {e: counts[e] for e in ("breaking", "silent", "info")} | {"unproven": unproven}

    @property
    def notable(self) -> list[Change]:
        """Changed defaults come first: a removal announces itself, and they do not."""
        rows = [each for each in self.changes if each.severity != "info"]
        return sorted(rows, key=lambda each: each.change != "default_changed")

    @property
    def text(self) -> str:
        release, counts = self.release, self.counts
        lines = [
            f"{release.library} {release.version} against {release.previous}: "
            f"{counts['breaking']} breaking, {counts['silent']} silent, {counts['info']} other "
            "changes" + (f", of which {counts['unproven']} unproven" if counts["unproven"] else "")
        ]
        lines += [f"- {_describe(each)}" for each in self.notable[:_LINES_IN_TEXT]]
        command = f"sigmart diff {release.library} {release.previous} {release.version}"
        return "\n".join([*lines, f"To see them all: {command} --all"])

    def payload(self) -> dict[str, Any]:
        return {
            "library": self.release.library,
            "old_version": self.release.previous,
            "new_version": self.release.version,
            "counts": self.counts,
            "changes": to_rows(self.notable[:_ROWS_IN_PAYLOAD], _FIELDS).records(),
        }


def _describe(row: Change) -> str:
    subject = f"{row.name}({row.param})" if row.param else row.name
    line = f"{subject}: {row.change.replace('_', ' ')}"
    if row.old is not None and row.new is not None:
        line += f" from {row.old[:80]} to {row.new[:80]}"
    return " ".join(line.split())


def announce(
    home: Home, settings: Settings, is_recorded: bool
) -> tuple[list[Story], Problem | None]:
    """The news, and why some of it is still to be posted. Needs the home's lock.

    Without a webhook or a record of the run nobody would see it, so nothing is compared.
    """
    lake = Lake.of(home)
    manifest = lake.manifest()
    waiting = new_releases(manifest) if settings.webhook or is_recorded else []
    stories = []
    for release in waiting:
        try:
            stories.append(story := _story(home, release, settings))
            if settings.webhook:
                _post(settings.webhook, story)
        except SigmartError as error:
            return stories, Problem(error.subject, "warning", "news_waiting", error.explanation)
        _mark(lake, {mark_of(release.library, release.version)})
    if unmarked := loaded_marks(manifest) - set(manifest.announced):
        _mark(lake, unmarked)
    return stories, None


def _mark(lake: Lake, marks: set[str]) -> None:
    lake.commit(lambda latest: replace(latest, announced=sorted(marks.union(latest.announced))))


def _story(home: Home, release: NewRelease, settings: Settings) -> Story:
    loaded = loaded_releases(home, release.library)
    old, new = best_pair(*(snapshots_of(loaded, e) for e in (release.previous, release.version)))
    return Story(release, changes_between(home, old.snapshot_id, new.snapshot_id, settings.exclude))


def _post(address: str, story: Story) -> None:
    # Chat services read <...> as a link or a mention, and a default's text comes from a stranger.
    text = html.escape(story.text, quote=False)
    release = f"{story.release.library} {story.release.version}"
    if reason := post(address, {"text": text, **story.payload()}, key=f"sigmart {release}"):
        cause = f"did not take the news of {release} ({reason})"
        raise SigmartError("the webhook", cause, "Check its address; the next run tries again.")
