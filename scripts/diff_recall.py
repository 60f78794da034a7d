"""Measures how many of the default changes that change notes announce `sigmart diff` finds.

Usage: python scripts/diff_recall.py HOME. It fetches about 35 releases. In the labels, `|` parts
values that are both right, such as a stand-in that the notes name and what it stood for.
"""

import csv
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import sigmart
from sigmart.api.diffing import diff

LABELS = Path(__file__).parents[1] / "tests" / "changes" / "announced_defaults.csv"


def main(home: str) -> None:
    labels = list(csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines()))
    sides = ("old_release", "new_release")
    releases = {f"{each['distribution']}=={each[side]}" for each in labels for side in sides}
    sigmart.run(*sorted(releases), home=home)
    counts: Counter[str] = Counter()
    for pair, announced in groupby(labels, key=lambda each: tuple(each.values())[:3]):
        rows = diff(*pair, all=True, home=home).filter(change="default_changed").to_dicts()
        for label in announced:
            found = [
                e for e in rows if label["name"] in e["names"] and e["param"] == label["param"]
            ]
            is_right = any(
                all(row[side] in label[side].split("|") for side in ("old", "new")) for row in found
            )
            is_silent = any(row["severity"] == "silent" for row in found)
            counts.update(found=bool(found), silent=is_silent, right=is_right)
            if not (is_silent and is_right):
                seen = [(row["severity"], row["old"], row["new"]) for row in found]
                print(*label.values(), seen or "not found")
    print(f"Of {len(labels)}:", ", ".join(f"{count} {key}" for key, count in counts.items()))


if __name__ == "__main__":
    main(sys.argv[1])
