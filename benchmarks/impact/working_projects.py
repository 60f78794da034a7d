"""Count the false alarms of `sigmart impact` on published projects. It needs no labels.

    python -m benchmarks.impact.working_projects GROUP HOME

Each project in working_projects.csv was published after the newer of two releases of a library, and
declares that it supports both. So every `breaking` or `likely` line counts as a false alarm.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import sigmart
from benchmarks.impact.score import read_csv
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import Pin


def find_false_alarms(group, home):
    """Map each project of a group to its false alarms, one for each line."""
    projects = {}
    for row in read_csv(Path(__file__).with_suffix(".csv")):
        if row["group"] == group:
            projects.setdefault(row["project"], []).append((row["library"], row["old"], row["new"]))
    upgrades = [upgrade for listed in projects.values() for upgrade in listed]
    sigmart.run(*{f"{name}=={version}" for name, *pair in upgrades for version in pair}, home=home)
    return {project: check_project(project, projects[project], home) for project in projects}


def check_project(project, upgrades, home):
    index = Index()
    with tempfile.TemporaryDirectory() as folder:
        wheel = index.obtain(index.locate(Pin(*project.split("=="))), Limits())
        shutil.unpack_archive(wheel, folder, "zip")
        findings = sigmart.impact(folder, upgrade=upgrades, home=home).to_dicts()
    return {
        f"{Path(finding['file']).relative_to(folder)}:{finding['line']}": finding
        for finding in findings
        if finding["severity"] == "breaking" or finding["is_likely"]
    }


def main(group, home):
    projects = find_false_alarms(group, home)
    for project, alarms in projects.items():
        print(f"{project}: {len(alarms)}")
        for place, finding in alarms.items():
            print(f"  {place}: {finding['code']}\n    {finding['severity']}: {finding['message']}")
    print(f"{sum(map(len, projects.values()))} false alarms in {len(projects)} projects")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
