"""Measure how many of the default changes announced in release notes `default_changes` shows.

Usage: python scripts/diff_recall.py HOME

It downloads about 30 releases. In the labels file, `|` separates values that are both correct,
such as a sentinel that the release notes name and the value that the function replaced it with.
"""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

import sigmart

LABELS = Path(__file__).parents[1] / "tests" / "evaluation" / "announced_defaults.csv"


@dataclass(frozen=True)
class LabelResult:
    """One announced change, and its rows in `default_changes` and `upcoming_changes`."""

    label: dict[str, str]
    rows: list[dict]
    upcoming: list[dict]  # in the earlier release

    @property
    def is_found(self) -> bool:
        return bool(self.rows)

    @property
    def is_silent(self) -> bool:
        """Whether the change is proven, which gives it the severity `silent`."""
        return any(row["is_proven"] for row in self.rows)

    @property
    def has_correct_values(self) -> bool:
        return any(
            all(row[side] in self.label[side].split("|") for side in ("old", "new"))
            for row in self.rows
        )


def score_labels(home: str | Path) -> list[LabelResult]:
    """Load the labelled releases into `home`, compare them, and return a result per label."""
    labels = list(csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines()))
    sides = ("old_release", "new_release")
    releases = {f"{label['distribution']}=={label[side]}" for label in labels for side in sides}
    sigmart.run(*sorted(releases), home=home)
    results = []
    for label in labels:
        name, param, old, new = (label[key] for key in ("name", "param", *sides))
        changes = sigmart.sql("default_changes", name=name, param=param, home=home)
        rows = [
            row
            for row in changes.filter(public_name=name).to_dicts()
            if Version(old) < Version(row["changed_in"]) <= Version(new)
        ]
        upcoming = sigmart.sql(
            "upcoming_changes", library=label["distribution"], version=old, name=name, home=home
        ).filter(change="default_changed", param=param, name=name)
        results.append(LabelResult(label, rows, upcoming.to_dicts()))
    return results


def main(home: str) -> None:
    results = score_labels(home)
    for result in results:
        if not (result.is_silent and result.has_correct_values):
            reported = [(row["is_proven"], row["old"], row["new"]) for row in result.rows]
            print(*result.label.values(), reported or "not found")
    print(
        f"Of {len(results)} announced changes: "
        f"{sum(result.is_found for result in results)} found, "
        f"{sum(result.is_silent for result in results)} reported as silent, "
        f"{sum(result.has_correct_values for result in results)} with the correct values, "
        f"{sum(bool(result.upcoming) for result in results)} in upcoming_changes before"
    )


if __name__ == "__main__":
    main(sys.argv[1])
