"""Writes small packages, and reads them with or without the pipeline."""

from textwrap import dedent

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.readers.source import READER
from sigmart_pipelines.sources.files.archives import expand
from sigmart_pipelines.sources.files.walk import list_files
from tests.support import rows, write_files


def write_code(folder, files):
    return write_files(folder, {name: dedent(text) for name, text in files.items()})


def read(path, context=None):
    """The extracts by library, each with its modules in a dict."""
    limits = Limits()
    entries = [entry for file in list_files(str(path), limits) for entry in expand(file, limits)]
    found = {}
    for bundle in READER.claim(entries):
        for extract in READER.read(bundle, context or Workers(limits, 1)):
            extract.modules = {module.module: module for module in extract.modules}
            found[extract.library] = extract
    return found


def format_signatures(home):
    """Each public name's signatures, as `a, b=1, *c, d:, **e`; a colon marks keyword-only."""
    marks = {"var_positional": "*{}", "var_keyword": "**{}", "keyword_only": "{}:"}
    found = {}
    for name, overload, param, kind, has_default, value in rows(
        home,
        "SELECT public_name, overload, param, kind, has_default, value FROM api "
        "WHERE coalesce(declared_by, 'signature') = 'signature' "
        "ORDER BY public_name, overload, position",
    ):
        params = found.setdefault(name, {}).setdefault(overload, [])
        if param:
            params.append(marks.get(kind, "{}").format(param) + f"={value or '?'}" * has_default)
    return {
        name: " | ".join(map(", ".join, overloads.values())) for name, overloads in found.items()
    }


def module_of(folder, code):
    write_code(folder, {"kit/__init__.py": code})
    return read(folder / "kit")["kit"].modules["kit"]
