"""Scores `sigmart impact` on a folder of labelled programs. Fetches the releases.

    python benchmarks/impact/score.py benchmarks/impact/first HOME

A line is found if a finding of the right severity starts in its span. A finding that starts
outside every `break` and `default` span is a false alarm; they are counted by line.
"""

import csv
import sys
from pathlib import Path

import sigmart.api.impact

SEVERITIES = {"break": "breaking", "default": "silent"}


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def score(corpus, home):
    """The labels that were found, those that were missed, and the false alarms."""
    found, missed, alarms = [], [], {}
    for pair in read(corpus / "pairs.csv"):
        name = f"{pair['distribution']}_{pair['old']}_{pair['new']}"
        upgrade = (pair["distribution"], pair["old"], pair["new"])
        findings = sigmart.api.impact.impact(corpus / name, upgrade=upgrade, home=home).to_dicts()
        labels = [
            each
            for each in read(corpus / "expected.csv")
            if each["pair"] == name and each["verdict"] in SEVERITIES
        ]
        for label in labels:
            severities = {each["severity"] for each in findings if is_within(each, label)}
            (found if SEVERITIES[label["verdict"]] in severities else missed).append(label)
        for finding in findings:
            if not any(is_within(finding, label) for label in labels):
                alarms[finding["file"], finding["line"]] = finding
    return found, missed, list(alarms.values())


def is_within(finding, label):
    is_same_file = Path(finding["file"]).name == label["file"]
    return is_same_file and int(label["line"]) <= finding["line"] <= int(label["end_line"])


def main(corpus, home):
    found, missed, alarms = score(corpus, home)
    for each in missed:
        lines = (corpus / each["pair"] / each["file"]).read_text().splitlines()
        print("missed", each["verdict"], each["pair"], lines[int(each["line"]) - 1].strip())
    for each in alarms:
        print("false alarm", each["file"], each["code"], each["message"])
    print(f"{len(found)} of {len(found) + len(missed)} lines found, {len(alarms)} false alarms")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
