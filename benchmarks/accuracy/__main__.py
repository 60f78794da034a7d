"""Check sigmart against what Python does. Unlike sigmart itself, this runs the libraries."""

import argparse
from pathlib import Path

from benchmarks.accuracy.checks import MEASURES, pairs_of, score_famous, score_pairs


def print_score(title, score, faults=0):
    counts = {measure: list(things.values()) for measure, things in score.items()}
    print(f"{title}:", ", ".join(f"{m} {c.count(None)}/{len(c)}" for m, c in counts.items()))
    for measure, things in score.items():
        for thing, fault in [item for item in things.items() if item[1]][:faults]:
            print(f"  {measure}: {thing}: {fault}"[:300])


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("work", type=Path, help="keeps the environments and Python's answers")
    parser.add_argument(
        "selection", nargs="+", help="a half or a distribution of releases.csv, or a CSV of labels"
    )
    parser.add_argument("--home", type=Path, help="default: WORK/home. Delete it to read again")
    parser.add_argument("--faults", type=int, default=0, help="how many to show of each measure")
    options = parser.parse_args()
    home = options.home or options.work / "home"
    for item in options.selection:
        if not item.endswith(".csv") and not pairs_of(item):
            parser.error(f"releases.csv has no half or distribution named {item}")
    for path in (item for item in options.selection if item.endswith(".csv")):
        print_score(path, score_famous(path, home), options.faults)
    if pairs := pairs_of(*options.selection):
        total = {measure: {} for measure in MEASURES}
        for distribution, score in score_pairs(pairs, options.work, home).items():
            print_score(distribution, score, options.faults)
            for measure, things in score.items():
                total[measure] |= {(distribution, thing): things[thing] for thing in things}
        print_score("total", total)


if __name__ == "__main__":
    main()
