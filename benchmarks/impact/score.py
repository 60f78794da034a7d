"""Score `sigmart impact` on a folder of labelled programs. It downloads the releases.

    python benchmarks/impact/score.py benchmarks/impact/first HOME

A labelled line is found if a finding of the expected severity starts within its line range. A
finding that starts outside every range labelled `break` or `default` is a false alarm. Several
false alarms on one line count as one.
"""

import csv
import sys
from pathlib import Path
from typing import NamedTuple

import sigmart

SEVERITY_OF_VERDICT = {"break": "breaking", "default": "silent"}


class ImpactScore(NamedTuple):
    """The labels that were found and missed, and the findings that match no label."""

    found: list[dict]
    missed: list[dict]
    false_alarms: list[dict]
    other_level: list[dict]  # the missed labels that have a finding of another severity


def read_csv(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def score_corpus(corpus, home):
    """Run `sigmart impact` on every program in `corpus`, and compare it with the labels."""
    pairs = read_csv(corpus / "pairs.csv")
    # One run reads the releases in parallel and publishes once.
    releases = {
        f"{pair['distribution']}=={pair[side]}" for pair in pairs for side in ("old", "new")
    }
    sigmart.run(*sorted(releases), home=home)
    found, missed, false_alarms, other_level = [], [], {}, []
    for pair in pairs:
        name = f"{pair['distribution']}_{pair['old']}_{pair['new']}"
        upgrade = (pair["distribution"], pair["old"], pair["new"])
        findings = sigmart.impact(corpus / name, upgrade=upgrade, home=home).to_dicts()
        labels = [
            label
            for label in read_csv(corpus / "expected.csv")
            if label["pair"] == name and label["verdict"] in SEVERITY_OF_VERDICT
        ]
        for label in labels:
            severities = {finding["severity"] for finding in findings if is_within(finding, label)}
            (found if SEVERITY_OF_VERDICT[label["verdict"]] in severities else missed).append(label)
            other_level += [label] * (bool(severities) and label not in found)
        for finding in findings:
            if not any(is_within(finding, label) for label in labels):
                false_alarms[finding["file"], finding["line"]] = finding
    return ImpactScore(found, missed, list(false_alarms.values()), other_level)


def is_within(finding, label):
    """Return whether a finding starts within the line range of a label."""
    is_same_file = Path(finding["file"]).name == label["file"]
    return is_same_file and int(label["line"]) <= finding["line"] <= int(label["end_line"])


def main(corpus, home):
    found, missed, false_alarms, _ = score_corpus(corpus, home)
    for label in missed:
        lines = (corpus / label["pair"] / label["file"]).read_text().splitlines()
        print("missed", label["verdict"], label["pair"], lines[int(label["line"]) - 1].strip())
    for finding in false_alarms:
        print("false alarm", finding["file"], finding["code"], finding["message"])
    total = len(found) + len(missed)
    print(f"{len(found)} of {total} lines found, {len(false_alarms)} false alarms")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
