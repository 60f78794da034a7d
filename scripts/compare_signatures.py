"""Compares the `api` table with `inspect.signature`, for libraries that are installed here.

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
    for each in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not NOT_IMPORTED.fullmatch(each.name):
            yield from public_modules(f"{name}.{each.name}")


def is_written_in(value, roots):
    """Whether it is a Python function of the library; generated ones, as of dataclasses, count."""
    function = inspect.unwrap(value) if callable(value) else None
    if not inspect.isfunction(function):
        return False
    file = function.__code__.co_filename
    return file.startswith(roots) or (file.startswith("<") and function.__name__ in CONSTRUCTORS)


def identity(value):
    """Equal for the aliases of a function, and for the closures that one `def` makes."""
    return id(inspect.unwrap(getattr(value, "__func__", value)).__code__)


def parameters(value, skipped=0):
    found = list(inspect.signature(value).parameters.values())
    if found and found[0].kind is not found[0].VAR_POSITIONAL:
        found = found[skipped:]
    return [(each.name, each.default is not each.empty) for each in found]


def class_signatures(name, class_, roots):
    defined = [
        vars(base)[each] for base in class_.__mro__ for each in CONSTRUCTORS if each in vars(base)
    ]
    if is_written_in(defined[0], roots):
        yield name, (identity(defined[0]), parameters(class_))
    for member in dir(class_):
        raw = inspect.getattr_static(class_, member, None)
        if not member.startswith("_") and is_written_in(getattr(raw, "__func__", raw), roots):
            skipped = not isinstance(raw, staticmethod)
            yield (
                f"{name}.{member}",
                (identity(raw), parameters(getattr(raw, "__func__", raw), skipped)),
            )


def module_signatures(name, module, library, roots):
    """What the module defines or lists in `__all__`; for a package, also what it imports."""
    listed = [each for each in getattr(module, "__all__", None) or () if isinstance(each, str)]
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
                yield f"{name}.{member}", (identity(value), parameters(value))
        except Exception:  # it has no signature, or fails when it is looked at
            continue


def observe(library, output):
    """Runs in the interpreter that has the library."""
    warnings.simplefilter("ignore")
    module = importlib.import_module(library)
    location = next(iter(getattr(module, "__path__", [])), None) or module.__file__
    found = {}
    for name, each in public_modules(library):
        found.update(module_signatures(name, each, library, (location,)))
    Path(output).write_text(json.dumps({"location": location, "signatures": found}))


def loaded_signatures(library, location, home):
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
    return {name: list(each.values()) for name, each in found.items()}, rows[0][-1]


def verdict(real, loaded):
    if loaded is None:
        return "absent"
    if real in loaded:
        return "agrees"
    if len(loaded) > 1:
        return "overloads"
    if [name for name, _ in real] in (["args", "kwargs"], ["args", "kw"], ["args", "kwds"]):
        return "wrapper"
    return "differs"


def compare(library, python, shown):
    with tempfile.TemporaryDirectory() as folder:
        output = f"{folder}/observed.json"
        command = [python, str(Path(__file__).resolve()), "--observe", output, library]
        subprocess.run(command, check=True, cwd=folder, capture_output=True, input=b"")
        observed = json.loads(Path(output).read_text())
        loaded, version = loaded_signatures(library, observed["location"], f"{folder}/home")
    real = observed["signatures"]
    if not real:
        sys.exit(f"{library} has no public callables that are written in Python in its own folder")
    verdicts = {name: verdict(params, loaded.get(name)) for name, (_, params) in real.items()}
    names_of = defaultdict(list)
    for name, (function, _) in real.items():
        names_of[function].append(name)
    # A callable agrees if `api` has it, and is right under every name that it has it by.
    judged = [
        max(names, key=lambda name: VERDICTS.index(verdicts[name])) for names in names_of.values()
    ]
    misses = [name for name in judged if verdicts[name] != "agrees"]
    share = 1 - len(misses) / len(judged)
    by_name = Counter(verdicts.values())["agrees"] / len(real)
    print(
        f"{library} {version}: {share:.1%} of {len(judged)} callables, {by_name:.1%} of "
        f"{len(real)} names. Misses: {dict(Counter(verdicts[name] for name in misses))}",
        flush=True,
    )
    for name in misses[:: max(len(misses) // shown, 1)][:shown] if shown else ():
        written = [spelt(each) for each in loaded.get(name, [])[:1]]
        print(f"  {verdicts[name]}: {name}{spelt(real[name][1])}", *written)
    return share


def spelt(params):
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
    shares = [compare(each, options.python, options.misses) for each in options.libraries]
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
