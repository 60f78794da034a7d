"""Label the programs in a folder by running them under both releases. Needs uv and the network.

    python benchmarks/impact/label.py benchmarks/impact/first ENVIRONMENTS

Each `check_NAME` function exercises one line: the one in it that ends with `# ?`, or the one
elsewhere that ends with `# ? NAME`. The label is `break` if only the new release rejects the
call, `default` if the result differs or the new release raises because of the data, and otherwise
`safe`.
"""

import ast
import csv
import json
import re
import subprocess
import sys
from pathlib import Path

API_ERRORS = ("TypeError", "AttributeError", "ImportError", "ModuleNotFoundError", "NameError")
RUN_CHECKS = """
import json, runpy, sys, traceback, warnings
warnings.simplefilter("ignore")
outcomes = {}
for name, check in runpy.run_path(sys.argv[1]).items():
    if name.startswith("check_"):
        try:
            outcomes[name] = ["returns", repr(check())]
        except Exception as error:
            is_own = traceback.extract_tb(error.__traceback__)[-1].filename == sys.argv[1]
            is_about_data = type(error) is TypeError and not (is_own or "argument" in str(error))
            outcomes[name] = ["raises" if is_about_data else type(error).__name__, str(error)[:120]]
print(json.dumps(outcomes))
"""


def create_environment(root, pair, version):
    folder = root / f"{pair['distribution']}-{version}"
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run(["uv", "venv", "-q", "-p", pair["python_version"], folder], check=True)
    wanted = [f"{pair['distribution']}=={version}", *pair["also"].split()]
    subprocess.run(["uv", "pip", "install", "-q", "-p", python, *wanted], check=True)
    return python


def run_checks(python, program):
    done = subprocess.run(
        [python, "-B", "-c", RUN_CHECKS, program], stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def find_marked_lines(program):
    text = program.read_text()
    checks = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    for number, line in enumerate(text.splitlines(), 1):
        if mark := re.search(r"# \?(?: (\w+))?$", line):
            around = (node.name for node in checks if node.lineno <= number <= node.end_lineno)
            yield number, f"check_{mark[1]}" if mark[1] else next(around)


def classify(old, new):
    if old[0] != "returns":
        return None
    if new[0] in API_ERRORS:
        return "break"
    return "safe" if old == new else "default"


def main(corpus, root):
    rows = []
    for pair in csv.DictReader((corpus / "pairs.csv").read_text().splitlines()):
        name = f"{pair['distribution']}_{pair['old']}_{pair['new']}"
        pythons = [create_environment(root, pair, pair[side]) for side in ("old", "new")]
        for program in sorted((corpus / name).glob("*.py")):
            old, new = (run_checks(python, program) for python in pythons)
            for line, check in find_marked_lines(program):
                if found := classify(old[check], new[check]):
                    rows.append((name, program.name, line, line, found))
                if found != "safe":
                    print(name, check, found, str(old[check])[:70], str(new[check])[:110])
    with (corpus / "expected.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([("pair", "file", "line", "end_line", "verdict"), *rows])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
