import ast
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT


def imported_packages():
    for folder in ("sigmart", "impact", "pipelines", "warehouse", "dashboards"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [line for lines in project["optional-dependencies"].values() for line in lines]
    declared = {
        canonicalize_name(Requirement(line).name) for line in project["dependencies"] + extras
    }
    providers = packages_distributions()
    third_party = {
        name
        for name in imported_packages()
        if name not in sys.stdlib_module_names and not name.startswith("sigmart")
    }
    assert "duckdb" in third_party
    undeclared = [
        name for name in third_party if declared.isdisjoint(map(canonicalize_name, providers[name]))
    ]
    assert undeclared == []


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checking, count too."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    graph = grimp.build_graph(*settings["root_packages"], cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
