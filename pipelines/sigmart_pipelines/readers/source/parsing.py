"""From the files of one module to its outline. This is the part that runs in worker processes."""

import pickle
from importlib.util import decode_source
from itertools import chain
from typing import NamedTuple

from sigmart_pipelines.readers.records import Diagnostic, Severity
from sigmart_pipelines.readers.source import skeleton, stubs
from sigmart_pipelines.readers.source.layout import ModuleFiles
from sigmart_pipelines.readers.source.model import Import, Outline
from sigmart_pipelines.readers.source.outline import fill
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.errors import InputError

_REMEDY = "Correct the file, or run sigmart on a newer Python if the syntax is new."


class Packed(NamedTuple):
    """An outline on its way from the process that parsed it to those that link it."""

    module: str
    imports: set[str]  # the modules that it imports from
    data: bytes

    def unpack(self) -> Outline:
        outline: Outline = pickle.loads(self.data)
        return outline


def packed_outline(files: ModuleFiles, check_bodies: bool) -> Packed:
    outline = _outline(files, check_bodies)
    bindings = chain(outline.stars, *outline.bindings.values())
    imports = {binding.module for binding in bindings if isinstance(binding, Import)}
    return Packed(files.module, imports, pickle.dumps(outline, pickle.HIGHEST_PROTOCOL))


def _outline(files: ModuleFiles, check_bodies: bool) -> Outline:
    found = [_read(files, entry, check_bodies) for entry in (files.source, files.stub) if entry]
    if not found:
        return _without_text(files)
    first, last = found[0], found[-1]
    if first is not last and first.is_read:
        stubs.merge(first, last)
    elif first is not last and last.is_read:
        last.diagnostics += first.diagnostics
        return last
    return first


def _without_text(files: ModuleFiles) -> Outline:
    """A compiled module, or a folder without an `__init__`."""
    if files.compiled is None:
        return Outline(files.module, is_package=True)
    message = "a compiled module without a stub, so its names are unknown"
    note = Diagnostic(files.compiled.path, "info", "compiled_module", message)
    return Outline(files.module, is_package=files.is_package, is_read=False, diagnostics=[note])


def _read(files: ModuleFiles, entry: Entry, check_bodies: bool) -> Outline:
    is_stub = entry is files.stub
    file = files.module.replace(".", "/") + ("/__init__" if files.is_package else "")
    heading = (files.module, f"{file}.pyi" if is_stub else f"{file}.py", files.is_package, is_stub)
    outline = Outline(*heading)
    try:
        source = decode_source(entry.read())
        parsed = skeleton.parse(source, check_bodies)
        fill(outline, parsed, source)
    except InputError as error:
        message = error.explanation
    except (*skeleton.PARSE_ERRORS, LookupError) as error:
        message = f"skipped, as it {_complaint(error)}. {_REMEDY}"
    else:
        if parsed.flaw:
            message = f"it {_complaint(parsed.flaw)}, but its signatures were read. {_REMEDY}"
            weight: Severity = "info" if is_stub else "warning"  # a stub has no bodies to lose
            outline.diagnostics.append(Diagnostic(entry.path, weight, "partly_parsed", message))
        return outline
    severity: Severity = "error" if entry.is_named else "warning"
    problem = Diagnostic(entry.path, severity, "unreadable_module", message)
    return Outline(*heading, is_read=False, diagnostics=[problem])


def _complaint(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        return f"does not parse{f' at line {error.lineno}' if error.lineno else ''} ({error.msg})"
    if isinstance(error, RecursionError | MemoryError):
        return "is nested too deeply"
    return f"is not Python source text ({error})"
