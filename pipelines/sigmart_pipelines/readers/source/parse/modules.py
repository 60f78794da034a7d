"""Reads the files of one module into its outline. This step can run in worker processes."""

from hashlib import sha256
from importlib.util import decode_source
from typing import NamedTuple

from sigmart_pipelines.readers.records import Diagnostic, Severity
from sigmart_pipelines.readers.source.discover.packages import ModuleFiles
from sigmart_pipelines.readers.source.model import Outline
from sigmart_pipelines.readers.source.parse import stubs
from sigmart_pipelines.readers.source.parse.conditions import Conditions
from sigmart_pipelines.readers.source.parse.outline import build_outline
from sigmart_pipelines.readers.source.parse.source_file import PARSE_ERRORS, parse_file
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.errors import InputError

_REMEDY = "Fix the file, or upgrade sigmart if it uses the syntax of a very new Python."


class ModuleCode(NamedTuple):
    """All that an outline depends on. Each file is its text, an error, or None if it is absent."""

    module: str
    is_package: bool
    is_compiled: bool
    source: str | Exception | None
    stub: str | Exception | None

    def digest(self, python: tuple[int, int]) -> bytes:
        """Identify the outline that the code gives for a Python version."""
        parts = (f"{type(part).__name__} {part}" for part in (python, *self))
        return sha256("\0".join(parts).encode(errors="surrogatepass")).digest()


def parse_module(files: ModuleFiles, conditions: Conditions) -> Outline:
    """Read and parse a module's files."""
    return parse_code(files, read_code(files), conditions)


def read_code(files: ModuleFiles) -> ModuleCode:
    """Read a module's files as text."""
    # A stub without a source file describes compiled code.
    is_compiled = bool(files.compiled or (files.stub and not files.source))
    source, stub = _read_text(files.source), _read_text(files.stub)
    return ModuleCode(files.module, files.is_package, is_compiled, source, stub)


def _read_text(entry: Entry | None) -> str | Exception | None:
    try:
        return decode_source(entry.read()) if entry else None
    except (InputError, *PARSE_ERRORS, LookupError) as error:
        return error


def parse_code(files: ModuleFiles, code: ModuleCode, conditions: Conditions) -> Outline:
    """Build the outline of a module from its source and its stub."""
    found = [
        _parse_text(files, entry, text, conditions)
        for entry, text in ((files.source, code.source), (files.stub, code.stub))
        if entry and text is not None
    ] or [_outline_without_source(files)]
    outline, last = found[0], found[-1]
    if outline is not last and outline.is_read:
        stubs.merge(outline, last)
    elif outline is not last and last.is_read:
        last.diagnostics += outline.diagnostics
        outline = last
    outline.is_compiled = code.is_compiled
    return outline


def _outline_without_source(files: ModuleFiles) -> Outline:
    """Build the outline of a compiled module, or of a folder without an `__init__`."""
    if files.compiled is None:
        return Outline(files.module, is_package=True)
    message = "this compiled module has no stub, so its names are unknown"
    note = Diagnostic(files.compiled.path, "info", "compiled_module", message)
    return Outline(files.module, is_package=files.is_package, is_read=False, diagnostics=[note])


def _parse_text(
    files: ModuleFiles, entry: Entry, text: str | Exception, conditions: Conditions
) -> Outline:
    is_stub = entry is files.stub
    path = files.module.replace(".", "/") + ("/__init__" if files.is_package else "")
    module_fields = (files.module, path + (".pyi" if is_stub else ".py"), files.is_package, is_stub)
    outline = Outline(*module_fields)
    try:
        if isinstance(text, Exception):
            raise text
        file = parse_file(text)
        build_outline(outline, file, conditions)
    except InputError as error:
        message = error.explanation
    except (*PARSE_ERRORS, LookupError) as error:
        message = f"the file was skipped because it {_describe_parse_error(error)}. {_REMEDY}"
    else:
        if file.syntax_error:
            cause = _describe_parse_error(file.syntax_error)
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
