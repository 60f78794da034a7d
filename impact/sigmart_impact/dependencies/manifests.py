"""Reads the requirements in pyproject.toml, setup.cfg, setup.py and conda's environment.yml."""

import ast
import configparser
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml
from packaging.requirements import InvalidRequirement, Requirement

from sigmart_impact.project.documents import read_document
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, PinFile, exact_pin
from sigmart_warehouse.core.errors import InputError, first_line
from sigmart_warehouse.core.libraries import normalize_name

_CONDA_SPEC = re.compile(r"(?:\S+::)?([\w.-]+)\s*(=(?!=))?\s*((?:[<>=!~]*\s*[\w.*+]+,?)*)")
_CONDA_NAMES = {
    "matplotlib-base": "matplotlib",
    "msgpack-python": "msgpack",
    "opencv": "opencv-python",
    "py-xgboost": "xgboost",
    "pytables": "tables",
    "pytorch": "torch",
}
_SETUP_KEYWORDS = ("install_requires", "extras_require", "tests_require")


def read_manifest(path: Path) -> PinFile:
    """Read one of the files in `MANIFESTS`. Raises InputError if it is malformed."""
    found = PinFile()
    try:
        for line in MANIFESTS[path.name](path):
            _add_requirement(found, line)
    except (ValueError, RecursionError, yaml.YAMLError, configparser.Error) as error:
        raise InputError(path, f"cannot be parsed ({first_line(error)})", "Correct it.") from error
    except (TypeError, AttributeError) as error:
        cause = "its dependencies are not laid out as this format requires"
        raise InputError(path, cause, "Correct it.") from error
    return found


def _add_requirement(found: PinFile, line: str) -> None:
    try:
        requirement = Requirement(re.sub(r"\s+#.*", "", line))
    except InvalidRequirement:
        return  # an option, a path or a template; the code's import of it is reported as unchecked
    name = normalize_name(requirement.name)
    if pin := exact_pin(requirement):
        found.pins.append(pin)
    else:
        wanted = NOT_FROM_INDEX if requirement.url else f"{name}{requirement.specifier}"
        found.unpinned.setdefault(name, wanted)


def _strings(lists: Iterable[Any]) -> Iterator[str]:
    return (line for lines in lists for line in lines if isinstance(line, str))


def _read_pyproject(path: Path) -> Iterator[str]:
    document = tomllib.loads(read_text(path))
    project, tools = document.get("project", {}), document.get("tool", {})
    yield from _strings([project.get("dependencies", [])])
    poetry = tools.get("poetry", {})
    for table in (
        poetry.get("dependencies", {}),
        poetry.get("dev-dependencies", {}),
        *(group.get("dependencies", {}) for group in poetry.get("group", {}).values()),
    ):
        yield from (name + _poetry_specifier(wanted) for name, wanted in table.items())
    yield from _strings(project.get("optional-dependencies", {}).values())
    yield from _strings(document.get("dependency-groups", {}).values())
    yield from _strings(tools.get("pdm", {}).get("dev-dependencies", {}).values())
    yield from _strings([tools.get("uv", {}).get("dev-dependencies", [])])


def _poetry_specifier(wanted: Any) -> str:
    """Translate Poetry's constraint to PEP 440. Of several alternatives, the last one counts."""
    if isinstance(wanted, list):
        return _poetry_specifier(wanted[-1]) if wanted else ""
    if isinstance(wanted, dict):
        return _poetry_specifier(wanted["version"]) if "version" in wanted else " @ file:///local"
    terms = re.findall(r"([<>=!~^]*)\s*(\d[^\s,]*)", wanted.rpartition("|")[2])
    return ",".join(_poetry_term(operator, version) for operator, version in terms)


def _poetry_term(operator: str, version: str) -> str:
    if operator not in ("^", "~"):
        return f"{'==' if operator in ('', '=') else operator}{version}"
    parts = [int(part) for part in re.split(r"[^\d.]", version)[0].strip(".").split(".")]
    first_nonzero = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
    fixed = first_nonzero if operator == "^" else min(1, len(parts) - 1)
    return f">={version},<{'.'.join(map(str, [*parts[:fixed], parts[fixed] + 1]))}"


def _read_setup_cfg(path: Path) -> Iterator[str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(read_text(path))
    yield from parser.get("options", "install_requires", fallback="").splitlines()
    if parser.has_section("options.extras_require"):
        for lines in parser["options.extras_require"].values():
            yield from lines.splitlines()


def _read_setup_py(path: Path) -> Iterator[str]:
    """Take the requirements that are written as literals. The file is not run."""
    nodes = list(ast.walk(ast.Module(read_document(path, path.name).body, [])))
    assigned = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    given = {node.arg: node.value for node in nodes if isinstance(node, ast.keyword)}
    pending = [given[keyword] for keyword in _SETUP_KEYWORDS if keyword in given]
    while pending:
        match pending.pop(0):
            case ast.Constant(str(lines)):
                yield from lines.splitlines()
            case ast.Name(name) if name in assigned:
                pending.insert(0, assigned.pop(name))
            case ast.List(items) | ast.Tuple(items) | ast.Dict(values=items):
                pending[:0] = items
            case ast.BinOp(left, ast.Add(), right):
                pending[:0] = [left, right]


def _read_conda(path: Path) -> Iterator[str]:
    # This loader builds only strings, lists and dictionaries.
    document = yaml.load(read_text(path), yaml.BaseLoader) or {}
    for entry in document.get("dependencies") or ():
        if isinstance(entry, dict):
            yield from _strings([entry.get("pip") or ()])
        elif spec := _CONDA_SPEC.match(entry):
            name, is_prefix, version = spec.groups()
            if version[:1].isdigit():
                version = re.split(r"[= ]", version)[0]  # a build string may follow
                is_series = is_prefix and version.count(".") < 2
                version = f"=={version.rstrip('.*')}{'.*' * bool(is_series or '*' in version)}"
            yield _CONDA_NAMES.get(name, name) + re.sub(r"(?<=\w)=.*", "", version)


MANIFESTS: dict[str, Callable[[Path], Iterator[str]]] = {
    "environment.yml": _read_conda,
    "environment.yaml": _read_conda,
    "pyproject.toml": _read_pyproject,
    "setup.cfg": _read_setup_cfg,
    "setup.py": _read_setup_py,
}
