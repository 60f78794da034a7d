"""Reads Python code (wheels, sdists, folders, single modules and stubs) without running it.

The reader works in five phases, each a subpackage that imports only the earlier ones. `discover`
finds the packages among the files. `parse` turns each module into an outline. `resolve` follows
names across modules. `infer` derives facts such as effective defaults. `emit` builds the records.
`library` runs them, and `model` holds the types that they share.
"""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from sigmart_pipelines.readers.interface import Bundle, Context, Reader, ShardedModules
from sigmart_pipelines.readers.records import Extract
from sigmart_pipelines.readers.source.discover.enclosing import find_namespace, find_top_package
from sigmart_pipelines.readers.source.discover.packages import ModuleFiles, Package, claim
from sigmart_pipelines.readers.source.library import Library
from sigmart_pipelines.readers.source.model import TARGET_PYTHON
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import PYTHON, STDLIB


def read(bundle: Bundle, context: Context) -> list[Extract]:
    """Return one extract for each library in the package. Its modules are parsed on demand."""
    assert isinstance(bundle, Package)
    if bundle.entries[0].is_named and bundle.modules[0].is_package:
        cause = "this file is only the __init__ module of a package"
        raise InputError(bundle.entries[0].path, cause, "Pass the package's folder instead.")
    distribution, version = bundle.package_metadata
    minor = re.match(r"3\.(\d+)", version or "") if distribution == PYTHON else None
    libraries = {STDLIB: list(bundle.modules)} if minor else _group_by_library(_name_fully(bundle))
    target = (3, int(minor[1])) if minor else TARGET_PYTHON
    python = "{}.{}".format(*target)
    extracts = []
    for library in libraries:
        reader = Library(library, libraries, bundle.origin, target)
        modules = ShardedModules(partial(reader.build_shards, context))
        extracts.append(
            Extract(library, modules, True, version, distribution, True, python_version=python)
        )
    return extracts


def _name_fully(package: Package) -> list[ModuleFiles]:
    """Give the modules the names by which they are imported, if the input lies in a namespace."""
    path = Path(package.origin)
    if path.stem != package.modules[0].module:
        return list(package.modules)
    if top := find_top_package(path):
        cause = f"it is only a part of the package {top.name}, on which its names depend"
        raise InputError(package.origin, cause, f"Pass the package's folder instead: {top}")
    parts = find_namespace(path)
    return [
        *(ModuleFiles(".".join(parts[: end + 1]), is_package=True) for end in range(len(parts))),
        *(replace(files, module=".".join([*parts, files.module])) for files in package.modules),
    ]


def _group_by_library(modules: list[ModuleFiles]) -> dict[str, list[ModuleFiles]]:
    """Group modules by library. A private package such as `_pytest` joins a public one."""
    libraries = defaultdict(list)
    for files in modules:
        libraries[library_of(files.module)].append(files)
    public = [name for name in libraries if not name.startswith("_")]
    for name in [library for library in libraries if public and library not in public]:
        namesake = name.lstrip("_")
        main = (
            namesake
            if namesake in public
            else max(public, key=lambda library: len(libraries[library]))
        )
        libraries[main] += libraries.pop(name)
    return {
        library: members
        for library, members in libraries.items()
        if any(member.source or member.stub for member in members)
    }


READER = Reader("source", claim, read, order=-2)
