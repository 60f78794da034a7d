"""Check `sigmart impact --fix` by running programs under both releases. Needs uv and the network.

    python -m benchmarks.impact.verify_fixes benchmarks/impact/third HOME ENVIRONMENTS

An edited line is right if its `check_NAME` function, as in label.py, returns under the new release
what the original returned under the old one. A check is broken if it did that before the edit and
no longer does. Lines whose check already fails under the old release are not counted.
"""

import ast
import difflib
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.impact.label import create_environment, find_marked_lines, run_checks
from benchmarks.impact.score import read_csv
from sigmart.api.impact import assess
from sigmart_warehouse.core.home import Home


def fix(folder, pair, home):
    upgrade = (pair["distribution"], pair["old"], pair["new"])
    plan = assess(home, [folder], upgrade, None, []).plan_fixes([str(folder)])
    plan.write()
    return plan


def find_edited_lines(original, fixed):
    """Yield each edited line of the original: its check, or None, and its new text."""
    checks = {
        line: node.name
        for node in ast.parse(original.read_text()).body
        if isinstance(node, ast.FunctionDef) and node.name.startswith("check_")
        for line in range(node.lineno, node.end_lineno + 1)
    } | dict(find_marked_lines(original))
    before, after = (path.read_text().splitlines() for path in (original, fixed))
    for kind, start, end, first, last in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            text = " ".join(line.strip() for line in after[first:last])
            yield from ((checks.get(n + 1), text) for n in range(start, max(end, start + 1)))


def verify_program(original, fixed, old_python, new_python, counts):
    wanted = run_checks(old_python, original)
    unfixed, got = (run_checks(new_python, program) for program in (original, fixed))
    for check, text in find_edited_lines(original, fixed):
        if check is None or wanted[check][0] != "returns":
            verdict = "not counted"
        else:
            verdict = "right" if got[check] == wanted[check] else "wrong"
        counts[verdict] += 1
        counts["needed the edit"] += verdict == "right" and unfixed[check] != wanted[check]
        print(verdict, text, *([wanted[check], got[check]] if verdict == "wrong" else ()))
    for check, result in wanted.items():
        if result[0] == "returns" and unfixed[check] == result != got[check]:
            counts["broken"] += 1
            print("broken", original.name, check, result, got[check])


def main(corpus, home, environments):
    counts = Counter()
    for pair in read_csv(corpus / "pairs.csv"):
        name = f"{pair['distribution']}_{pair['old']}_{pair['new']}"
        with tempfile.TemporaryDirectory() as temporary:
            copy = Path(shutil.copytree(corpus / name, Path(temporary, name)))
            plan = fix(copy, pair, home)
            counts["findings left"] += len(plan.refusals)
            if not plan.changes:
                continue
            counts["files changed by a second run"] += len(fix(copy, pair, home).changes)
            pythons = [
                create_environment(environments, pair, pair[side]) for side in ("old", "new")
            ]
            for change, _ in plan.changes:
                verify_program(corpus / name / change.path.name, change.path, *pythons, counts)
    print(", ".join(f"{label}: {count}" for label, count in sorted(counts.items())))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Home.locate(sys.argv[2]), Path(sys.argv[3]))
