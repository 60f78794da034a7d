"""Times every analysis, `show` and the cookbook's queries through the Python functions.

    python benchmarks/queries.py HOME

It prints the wall and CPU seconds of each as JSON. It imports only `sigmart`, so another checkout
can run it. A query that this version of sigmart refuses is left out.
"""

import json
import re
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import sigmart

ROOT = Path(__file__).parents[1]
_REPEATS = 5
_ARGUMENTS = {
    "param": "tol",
    "rival": "eps",
    "name": "sklearn.cluster.KMeans",
    "text": "random seed",
    "library": "sklearn",
}


def _queries(home: str) -> dict[str, Callable[[], object]]:
    ask = partial(sigmart.sql, home=home)
    queries = {"show": partial(sigmart.show, _ARGUMENTS["name"], home=home)}
    for file in sorted((ROOT / "sql" / "analyses").rglob("*.sql")):
        macro = re.search(r"MACRO \w+\((.*?)\)\s+AS\b", file.read_text(), re.DOTALL)
        listed = macro[1].split(",") if macro else []
        required = [name.strip().removeprefix("for_") for name in listed if ":=" not in name]
        if set(required) <= _ARGUMENTS.keys():
            queries[file.stem] = partial(
                ask, file.stem, **{key: _ARGUMENTS[key] for key in required}
            )
    cookbook = (ROOT / "docs" / "guides" / "cookbook.md").read_text()
    recipes = re.findall(r"^### ([^\n]+)\n.*?```sql\n(.*?)```", cookbook, re.DOTALL | re.MULTILINE)
    return queries | {question: partial(ask, text) for question, text in recipes}


def _seconds(query: Callable[[], object]) -> tuple[float, float]:
    start, cpu_start = time.perf_counter(), time.process_time()
    query()
    return time.perf_counter() - start, time.process_time() - cpu_start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    times = {}
    for name, query in _queries(sys.argv[1]).items():
        with suppress(sigmart.SigmartError):
            times[name] = min(_seconds(query) for _ in range(_REPEATS))
    print(json.dumps(times))
