"""Reads the files of one module into its outline. This step can run in worker processes."""

import pickle
from importlib.util import decode_source
from itertools import chain
from typing import NamedTuple

from sigmart_pipelines.readers.records import Diagnostic, Severity
from sigmart_pipelines.readers.source.discover.packages import ModuleFiles
from sigmart_pipelines.readers.source.model import Import, Outline
from sigmart_pipelines.readers.source.parse import skeleton, stubs
from sigmart_pipelines.readers.source.parse.conditions import Conditions
from sigmart_pipelines.readers.source.parse.outline import build_outline
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.errors import InputError

_REMEDY = "Fix the file, or upgrade sigmart if it uses the syntax of a very new Python."


class ParsedModule(NamedTuple):
    """A module's outline. It is pickled only if it goes to another process, or must be copied."""

    module: str
    imports: set[str]  # the modules that it imports from
    data: Outline | bytes

    def packed(self) -> "ParsedModule":
        """Return a version whose `unpack` gives a new copy each time, as linking changes it."""
        if isinstance(self.data, bytes):
            return self
        return self._replace(data=pickle.dumps(self.data, pickle.HIGHEST_PROTOCOL))

    def unpack(self) -> Outline:
        """Return the outline."""
        outline: Outline = pickle.loads(self.data) if isinstance(self.data, bytes) else self.data
        return outline

    def __reduce__(self) -> tuple[type["ParsedModule"], tuple[object, ...]]:
        """Travel as bytes, so that a process that only forwards it need not unpickle it."""
        return ParsedModule, tuple(self.packed())


def parse_module(files: ModuleFiles, check_bodies: bool, conditions: Conditions) -> ParsedModule:
    """Parse a module's files. With `check_bodies`, also report syntax errors inside functions."""
    outline = _read_source_and_stub(files, check_bodies, conditions)
    # A stub without a source file describes compiled code.
    outline.is_compiled = bool(files.compiled or (files.stub and not files.source))
    bindings = chain(outline.stars, *outline.bindings.values())
    imports = {binding.module for binding in bindings if isinstance(binding, Import)}
    return ParsedModule(files.module, imports, outline)


def _read_source_and_stub(
    files: ModuleFiles, check_bodies: bool, conditions: Conditions
) -> Outline:
    found = [
        _read_file(files, entry, check_bodies, conditions)
        for entry in (files.source, files.stub)
        if entry
    ]
    if not found:
        return _outline_without_source(files)
    first, last = found[0], found[-1]
    if first is not last and first.is_read:
        stubs.merge(first, last)
    elif first is not last and last.is_read:
        last.diagnostics += first.diagnostics
        return last
    return first


def _outline_without_source(files: ModuleFiles) -> Outline:
    """Build the outline of a compiled module, or of a folder without an `__init__`."""
    if files.compiled is None:
        return Outline(files.module, is_package=True)
    message = "this compiled module has no stub, so its names are unknown"
    note = Diagnostic(files.compiled.path, "info", "compiled_module", message)
    return Outline(files.module, is_package=files.is_package, is_read=False, diagnostics=[note])


def _read_file(
    files: ModuleFiles, entry: Entry, check_bodies: bool, conditions: Conditions
) -> Outline:
    is_stub = entry is files.stub
    file = files.module.replace(".", "/") + ("/__init__" if files.is_package else "")
    module_fields = (
        files.module,
        f"{file}.pyi" if is_stub else f"{file}.py",
        files.is_package,
        is_stub,
    )
    outline = Outline(*module_fields)
    try:
        source = decode_source(entry.read())
        parsed = skeleton.parse(source, check_bodies)
        build_outline(outline, parsed, conditions)
    except InputError as error:
        message = error.explanation
    except (*skeleton.PARSE_ERRORS, LookupError) as error:
        message = f"the file was skipped because it {_describe_parse_error(error)}. {_REMEDY}"
    else:
        if parsed.syntax_error:
            cause = _describe_parse_error(parsed.syntax_error)
            message = f"the file {cause}, but its signatures were read. {_REMEDY}"
            level: Severity = "info" if is_stub else "warning"  # a stub has no bodies to lose
            outline.diagnostics.append(Diagnostic(entry.path, level, "partly_parsed", message))
        return outline
    severity: Severity = "error" if entry.is_named else "warning"
    problem = Diagnostic(entry.path, severity, "unreadable_module", message)
    return Outline(*module_fields, is_read=False, diagnostics=[problem])


def _describe_parse_error(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        return f"does not parse{f' at line {error.lineno}' if error.lineno else ''} ({error.msg})"
    if isinstance(error, RecursionError | MemoryError):
        return "is nested too deeply"
    return f"is not Python source text ({error})"
