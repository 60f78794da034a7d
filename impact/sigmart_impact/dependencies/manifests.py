"""Reads the requirements in pyproject.toml, setup.cfg, setup.py and conda's environment.yml."""

import ast
import configparser
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from glob import glob
from pathlib import Path
from typing import Any

import yaml
from packaging.requirements import InvalidRequirement, Requirement

from sigmart_impact.project.documents import read_document
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import PinFile, exact_pin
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
        MANIFESTS[path.name](path, found)
    except (ValueError, RecursionError, yaml.YAMLError, configparser.Error) as error:
        raise InputError(path, f"cannot be parsed ({first_line(error)})", "Correct it.") from error
    except (TypeError, AttributeError) as error:
        cause = "its dependencies are not laid out as this format requires"
        raise InputError(path, cause, "Correct it.") from error
    return found


def _add_requirements(found: PinFile, lines: Iterable[str]) -> None:
    for line in lines:
        try:
            requirement = Requirement(re.sub(r"\s+#.*", "", line))
        except InvalidRequirement:
            continue  # an option, a path or a template; an import of it is reported as unchecked
        name = normalize_name(requirement.name)
        if requirement.url:
            found.add_direct(name, requirement.url)
        elif pin := exact_pin(requirement):
            found.pins.append(pin)
        else:
            found.unpinned.setdefault(name, f"{name}{requirement.specifier}")


def _add_own_name(found: PinFile, name: object) -> None:
    if isinstance(name, str):
        found.own_names.add(normalize_name(name))


def _strings(lists: Iterable[Any]) -> Iterator[str]:
    return (line for lines in lists for line in lines if isinstance(line, str))


def _read_pyproject(path: Path, found: PinFile) -> None:
    document = tomllib.loads(read_text(path))
    project, tools = document.get("project", {}), document.get("tool", {})
    poetry, uv = tools.get("poetry", {}), tools.get("uv", {})
    _add_own_name(found, project.get("name") or poetry.get("name"))
    found.requires_python = project.get("requires-python", "")
    _add_requirements(found, _strings([project.get("dependencies", [])]))
    for table in (
        poetry.get("dependencies", {}),
        poetry.get("dev-dependencies", {}),
        *(group.get("dependencies", {}) for group in poetry.get("group", {}).values()),
    ):
        for name, wanted in _alternatives(table):
            if isinstance(wanted, dict):
                _add_source(found, name, wanted, path.parent)
                wanted = wanted.get("version", "*")
            _add_requirements(found, [name + _poetry_specifier(wanted)])
    groups = [
        *project.get("optional-dependencies", {}).values(),
        *document.get("dependency-groups", {}).values(),
        *tools.get("pdm", {}).get("dev-dependencies", {}).values(),
        uv.get("dev-dependencies", []),
        *(
            environment.get(key, [])
            for environment in tools.get("hatch", {}).get("envs", {}).values()
            for key in ("dependencies", "extra-dependencies")
        ),
    ]
    _add_requirements(found, (line.removeprefix("-e ") for line in _strings(groups)))
    for name, source in _alternatives(uv.get("sources", {})):
        _add_source(found, name, source, path.parent)
    for pattern in uv.get("workspace", {}).get("members", []):
        found.own_folders.update(
            path.parent / member for member in glob(pattern, root_dir=path.parent)
        )


def _alternatives(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the entries of a table in which a name may have a list, one for each environment."""
    for name, entry in table.items():
        yield from ((name, item) for item in (entry[::-1] if isinstance(entry, list) else [entry]))


def _add_source(found: PinFile, name: str, source: dict[str, Any], folder: Path) -> None:
    """Record where uv or Poetry takes a dependency from, if that is not the usual index."""
    is_folder = "path" in source and os.path.isdir(folder / source["path"])
    if is_folder:
        found.own_folders.add(folder / source["path"])
    if is_folder or source.get("workspace"):
        _add_own_name(found, name)
    is_private = source.get("source", "pypi").lower() != "pypi"  # only a lock may say where it is
    if is_private or source.keys() & {"git", "path", "url", "file"}:
        found.add_direct(name, source)


def _poetry_specifier(wanted: str) -> str:
    """Translate Poetry's constraint to PEP 440. Of several ranges, the last one counts."""
    terms = re.findall(r"([<>=!~^]*)\s*(\d[^\s,]*)", wanted.rpartition("|")[2])
    return ",".join(_poetry_term(operator, version) for operator, version in terms)


def _poetry_term(operator: str, version: str) -> str:
    if operator not in ("^", "~"):
        return f"{'==' if operator in ('', '=') else operator}{version}"
    parts = [int(part) for part in re.split(r"[^\d.]", version)[0].strip(".").split(".")]
    first_nonzero = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
    fixed = first_nonzero if operator == "^" else min(1, len(parts) - 1)
    return f">={version},<{'.'.join(map(str, [*parts[:fixed], parts[fixed] + 1]))}"


def _read_setup_cfg(path: Path, found: PinFile) -> None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(read_text(path))
    _add_own_name(found, parser.get("metadata", "name", fallback=None))
    found.requires_python = parser.get("options", "python_requires", fallback="")
    _add_requirements(found, parser.get("options", "install_requires", fallback="").splitlines())
    if parser.has_section("options.extras_require"):
        for lines in parser["options.extras_require"].values():
            _add_requirements(found, lines.splitlines())


def _read_setup_py(path: Path, found: PinFile) -> None:
    """Take the requirements that are written as literals. The file is not run."""
    document = read_document(path, path.name)
    if document.skipped:
        raise ValueError(document.skipped[0].reason)
    nodes = list(ast.walk(ast.Module(document.body, [])))
    assigned = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    given = {node.arg: node.value for node in nodes if isinstance(node, ast.keyword)}
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("setup"):
            for written in (keyword.value for keyword in node.keywords if keyword.arg == "name"):
                _add_own_name(
                    found, getattr(assigned.get(ast.unparse(written), written), "value", None)
                )
    pending = [given[keyword] for keyword in _SETUP_KEYWORDS if keyword in given]
    while pending:
        match pending.pop(0):
            case ast.Constant(str(lines)):
                _add_requirements(found, lines.splitlines())
            case ast.Name(name) if name in assigned:
                pending.insert(0, assigned.pop(name))
            case ast.List(items) | ast.Tuple(items) | ast.Dict(values=items):
                pending[:0] = items
            case ast.BinOp(left, ast.Add(), right):
                pending[:0] = [left, right]


def _read_conda(path: Path, found: PinFile) -> None:
    # This loader builds only strings, lists and dictionaries.
    document = yaml.load(read_text(path), yaml.BaseLoader) or {}
    for entry in document.get("dependencies") or ():
        if isinstance(entry, dict):
            _add_requirements(found, _strings([entry.get("pip") or ()]))
        elif spec := _CONDA_SPEC.match(entry):
            name, is_prefix, version = spec.groups()
            if version[:1].isdigit():
                version = re.split(r"[= ]", version)[0]  # a build string may follow
                is_series = is_prefix and version.count(".") < 2
                version = f"=={version.rstrip('.*')}{'.*' * bool(is_series or '*' in version)}"
            specifier = re.sub(r"(?<=\w)=.*", "", version)
            _add_requirements(found, [_CONDA_NAMES.get(name, name) + specifier])


MANIFESTS: dict[str, Callable[[Path, PinFile], None]] = {
    "environment.yml": _read_conda,
    "environment.yaml": _read_conda,
    "pyproject.toml": _read_pyproject,
    "setup.cfg": _read_setup_cfg,
    "setup.py": _read_setup_py,
}
