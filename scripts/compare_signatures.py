"""Compare the `api` table with `inspect.signature`, for libraries that are installed here.

    python scripts/compare_signatures.py click flask pandas [--misses 20] [--python PATH]

Unlike sigmart itself, this imports the libraries, in a process of their own. It walks each one's
public modules and classes at run time, so a name that `api` lacks counts as a miss. It ends with
status 1 if a library agrees on less than 98% of its public Python-level callables.
"""

import argparse
import importlib
import inspect
import json
import pkgutil
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

TARGET = 0.98
VERDICTS = ("absent", "agrees", "overloads", "wrapper", "differs")
CONSTRUCTORS = ("__init__", "__new__")
# Tests, and modules that start a program when they are imported.
NOT_IMPORTED = re.compile(r"_.*|tests|conftest|test_\w+|\w+_test|setup")


def public_modules(name):
    try:
        module = importlib.import_module(name)
    except BaseException:  # it needs something that is not installed
        return
    yield name, module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not NOT_IMPORTED.fullmatch(child.name):
            yield from public_modules(f"{name}.{child.name}")


def is_written_in(value, roots):
    """Return whether a value is a Python function of the library, or a generated constructor."""
    function = inspect.unwrap(value) if callable(value) else None
    if not inspect.isfunction(function):
        return False
    file = function.__code__.co_filename
    return file.startswith(roots) or (file.startswith("<") and function.__name__ in CONSTRUCTORS)


def code_identity(value):
    """Return a key shared by a function's aliases, and by all closures of one `def`."""
    return id(inspect.unwrap(getattr(value, "__func__", value)).__code__)


def parameters(value, skipped=0):
    found = list(inspect.signature(value).parameters.values())
    if found and found[0].kind is not found[0].VAR_POSITIONAL:
        found = found[skipped:]
    return [(param.name, param.default is not param.empty) for param in found]


def class_signatures(name, class_, roots):
    defined = [
        vars(base)[method]
        for base in class_.__mro__
        for method in CONSTRUCTORS
        if method in vars(base)
    ]
    if is_written_in(defined[0], roots):
        yield name, (code_identity(defined[0]), parameters(class_))
    for member in dir(class_):
        raw = inspect.getattr_static(class_, member, None)
        if not member.startswith("_") and is_written_in(getattr(raw, "__func__", raw), roots):
            skipped = not isinstance(raw, staticmethod)
            yield (
                f"{name}.{member}",
                (code_identity(raw), parameters(getattr(raw, "__func__", raw), skipped)),
            )


def module_signatures(name, module, library, roots):
    """Yield the signatures that a module defines or lists in `__all__`, or a package imports."""
    listed = [item for item in getattr(module, "__all__", None) or () if isinstance(item, str)]
    for member in sorted({*vars(module), *listed}):
        try:
            value = getattr(module, member)
            home = getattr(value, "__module__", None) or ""
            is_imported = hasattr(module, "__path__") and home.lstrip("_").startswith(library)
            if member.startswith("_") or not (home == name or member in listed or is_imported):
                continue
            if inspect.isclass(value):
                yield from class_signatures(f"{name}.{member}", value, roots)
            elif is_written_in(value, roots):
                yield f"{name}.{member}", (code_identity(value), parameters(value))
        except Exception:  # it has no signature, or fails when it is inspected
            continue


def observe(library, output):
    """Write a library's real signatures as JSON. Runs in the interpreter that has the library."""
    warnings.simplefilter("ignore")
    module = importlib.import_module(library)
    location = next(iter(getattr(module, "__path__", [])), None) or module.__file__
    found = {}
    for name, submodule in public_modules(library):
        found.update(module_signatures(name, submodule, library, (location,)))
    Path(output).write_text(json.dumps({"location": location, "signatures": found}))


def load_signatures(library, location, home):
    """Load a library with sigmart, and return its signatures by name and its version."""
    import sigmart

    sigmart.run(location, home=home)
    rows = sigmart.sql(
        "SELECT public_name, overload, param, has_default, version FROM api "
        f"WHERE library = '{library}' ORDER BY public_name, overload, position",
        home=home,
    ).rows()
    found = defaultdict(lambda: defaultdict(list))
    for name, overload, param, has_default, _ in rows:
        found[name][overload] += [[param, has_default]] if param else []
    return {name: list(overloads.values()) for name, overloads in found.items()}, rows[0][-1]


def classify(real, loaded):
    """Return which of VERDICTS describes the loaded overloads, given the real signature."""
    if loaded is None:
        return "absent"
    if real in loaded:
        return "agrees"
    if len(loaded) > 1:
        return "overloads"
    if [name for name, _ in real] in (["args", "kwargs"], ["args", "kw"], ["args", "kwds"]):
        return "wrapper"
    return "differs"


@dataclass(frozen=True)
class Agreement:
    """How well the `api` table agrees with `inspect.signature` for one library."""

    version: str
    callables: int
    name_verdicts: dict[str, str]
    misses: list[str]  # one name for each callable that does not agree
    real: dict
    loaded: dict

    @property
    def agreeing_callables(self):
        return self.callables - len(self.misses)

    @property
    def agreeing_names(self):
        return Counter(self.name_verdicts.values())["agrees"]


def measure_agreement(library, python=sys.executable):
    """Inspect an installed library in a subprocess, load it, and compare the two results."""
    with tempfile.TemporaryDirectory() as folder:
        output = f"{folder}/observed.json"
        command = [python, str(Path(__file__).resolve()), "--observe", output, library]
        subprocess.run(command, check=True, cwd=folder, capture_output=True, input=b"")
        observed = json.loads(Path(output).read_text())
        loaded, version = load_signatures(library, observed["location"], f"{folder}/home")
    real = observed["signatures"]
    if not real:
        sys.exit(f"{library} has no public callables that are written in Python in its own folder")
    verdicts = {name: classify(params, loaded.get(name)) for name, (_, params) in real.items()}
    names_of = defaultdict(list)
    for name, (function, _) in real.items():
        names_of[function].append(name)
    # A callable agrees if `api` has it, and is correct under every name that `api` lists for it.
    worst_names = [
        max(names, key=lambda name: VERDICTS.index(verdicts[name])) for names in names_of.values()
    ]
    misses = [name for name in worst_names if verdicts[name] != "agrees"]
    return Agreement(version, len(worst_names), verdicts, misses, real, loaded)


def print_agreement(library, agreement, examples):
    """Print the scores of one library, followed by up to `examples` of its misses."""
    verdicts, misses = agreement.name_verdicts, agreement.misses
    print(
        f"{library} {agreement.version}: "
        f"{agreement.agreeing_callables / agreement.callables:.1%} of {agreement.callables} "
        f"callables, {agreement.agreeing_names / len(verdicts):.1%} of {len(verdicts)} names. "
        f"Misses: {dict(Counter(verdicts[name] for name in misses))}",
        flush=True,
    )
    for name in misses[:: max(len(misses) // examples, 1)][:examples] if examples else ():
        loaded = [format_params(params) for params in agreement.loaded.get(name, [])[:1]]
        print(f"  {verdicts[name]}: {name}{format_params(agreement.real[name][1])}", *loaded)


def format_params(params):
    return f"({', '.join(name + '=' * has_default for name, has_default in params)})"[:80]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("libraries", nargs="+", help="import names")
    parser.add_argument("--misses", type=int, default=0, help="how many to show per library")
    parser.add_argument("--python", default=sys.executable, help="where they are installed")
    parser.add_argument("--observe", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.observe:
        return observe(options.libraries[0], options.observe)
    shares = []
    for library in options.libraries:
        agreement = measure_agreement(library, options.python)
        print_agreement(library, agreement, options.misses)
        shares.append(agreement.agreeing_callables / agreement.callables)
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
