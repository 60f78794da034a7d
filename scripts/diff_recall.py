"""Measure how many of the default changes announced in release notes `sigmart diff` finds.

Usage: python scripts/diff_recall.py HOME

It downloads about 30 releases. In the labels file, `|` separates values that are both correct,
such as a sentinel that the release notes name and the value that the function replaced it with.
"""

import csv
import sys
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import sigmart

LABELS = Path(__file__).parents[1] / "tests" / "evaluation" / "announced_defaults.csv"


@dataclass(frozen=True)
class LabelResult:
    """One announced change, and the `default_changed` rows that the diff reports for it."""

    label: dict[str, str]
    rows: list[dict]

    @property
    def is_found(self) -> bool:
        return bool(self.rows)

    @property
    def is_silent(self) -> bool:
        """Whether the change is reported as proven, with the severity `silent`."""
        return any(row["severity"] == "silent" for row in self.rows)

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
    for upgrade, announced in groupby(labels, key=itemgetter("distribution", *sides)):
        changes = sigmart.diff(*upgrade, all=True, home=home)
        rows = changes.filter(change="default_changed").to_dicts()
        for label in announced:
            matching = [
                row
                for row in rows
                if label["name"] in row["names"] and row["param"] == label["param"]
            ]
            results.append(LabelResult(label, matching))
    return results


def main(home: str) -> None:
    results = score_labels(home)
    for result in results:
        if not (result.is_silent and result.has_correct_values):
            reported = [(row["severity"], row["old"], row["new"]) for row in result.rows]
            print(*result.label.values(), reported or "not found")
    print(
        f"Of {len(results)} announced changes: "
        f"{sum(result.is_found for result in results)} found, "
        f"{sum(result.is_silent for result in results)} reported as silent, "
        f"{sum(result.has_correct_values for result in results)} with the correct values"
    )


if __name__ == "__main__":
    main(sys.argv[1])
