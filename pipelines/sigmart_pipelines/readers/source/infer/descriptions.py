"""Extracts the summary and the descriptions of parameters as plain text."""

import ast
import re
from collections.abc import Sequence

from sigmart_pipelines.readers.records import Param
from sigmart_pipelines.readers.source.expressions import (
    called_name,
    join_literals,
    keyword_arguments,
    parse_cached,
    walk,
)
from sigmart_pipelines.readers.source.infer.constructors import infer_constructor
from sigmart_pipelines.readers.source.infer.defaults.templates import find_template_docstrings
from sigmart_pipelines.readers.source.infer.traits import is_unwrapped
from sigmart_pipelines.readers.source.model import (
    Binding,
    ClassBinding,
    Docstring,
    FunctionBinding,
    memoized,
)
from sigmart_pipelines.readers.source.parse.docstrings import (
    ParamDoc,
    collect_docstrings,
    parse_param_docs,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker

_MARKUP = re.compile(
    r"(?::[\w:]+:)?`(?:`(?P<code>.+?)``|(?P<label>[^`<]+?) <[^`]*>`_*|[~!]?\.?(?P<name>[^`]+)`_*)"
    r"|\*\*(?P<strong>\w[^*]*)\*\*|\[(?P<link>[^][]+)\](?:\([a-z.]+[:/][^)]*\)|\[[\w.]*\.\w*\])"
    r"|\.\. (?P<directive>[\w-]+)::|\*(?P<remark>\([\w ]+\))\*"
)
_DIRECTIVES = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated since version",
}
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_SECTION_START = re.compile(
    r"^[ \t]*(?:\w[\w ]*\n[ \t]*-{3,}|[:@](?:param|type|return|rtype|raise|arg)|>>>|\.\. "
    r"|(?:Args|Arguments|Parameters|Returns?|Raises|Yields|Examples?|Attributes):)",
    re.MULTILINE,
)
_SIGNATURE_LINE = re.compile(r"[\w.]+\(.*\)(?:\s*->.*)?", re.DOTALL)
_REFERENCE = re.compile(r"(?:Parameters|Args|Arguments)[*:\s-]+See (?::\w+:)?`+~?([\w.]+)")
_PLACEHOLDER = re.compile(r"%\(\w+\)s|\{\w*\}|%s")


def to_plain_text(text: str) -> str:
    """Remove reStructuredText and Markdown markup, and join the lines."""
    text = " ".join(text.split())
    has_markup = "`" in text or "*" in text or "::" in text or "](" in text or "][" in text
    return _MARKUP.sub(_without_markup, text) if has_markup else text


def _without_markup(found: re.Match[str]) -> str:
    text = found[found.lastgroup or 0]
    if found.lastgroup == "directive":
        return _DIRECTIVES.get(text, f"{text.capitalize()}:")
    return text


def find_summary(linker: Linker, definition: FunctionBinding | ClassBinding) -> str | None:
    """Return the docstring's first paragraph, after any signature line."""
    doc = definition.doc
    if not doc.text and definition.decorators:
        doc = next((found for found, _ in find_template_docstrings(linker, definition)), doc)
    return _summarize(doc) if doc.text else None


@memoized
def _summarize(doc: Docstring) -> str | None:
    for paragraph in _PARAGRAPH_BREAK.split(doc.text.strip(), maxsplit=2)[:2]:
        if not _SIGNATURE_LINE.fullmatch(paragraph.strip()):
            section = _SECTION_START.search(paragraph)
            text = to_plain_text(paragraph[: section.start()] if section else paragraph)
            return text if text and not _PLACEHOLDER.fullmatch(text) else None
    return None


def find_param_docs(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> dict[str, ParamDoc]:
    """Collect each parameter's entry. The definition's own docstring wins over a template."""
    docs = collect_docstrings(definition)
    if definition.decorators:
        docs += [doc for doc, _ in find_template_docstrings(linker, definition)]
    found: dict[str, ParamDoc] = {}
    for doc in docs:
        found = (parse_param_docs(doc) or _follow_reference(linker, definition, doc)) | found
    return _find_declared_docs(linker, definition) | found


def _follow_reference(linker: Linker, site: Binding, doc: Docstring) -> dict[str, ParamDoc]:
    """Return the entries of the callable that "Parameters: See `other`" names."""
    if "See" not in doc.text or not (found := _REFERENCE.search(doc.text)):
        return {}
    other = linker.resolve_full_name(found[1]) or linker.resolve(site.outline, found[1])
    return parse_param_docs(other.doc) if isinstance(other, FunctionBinding | ClassBinding) else {}


def _find_declared_docs(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> dict[str, ParamDoc]:
    """Read the descriptions in `Annotated[..., Doc("...")]` and `Field(description="...")`."""
    declared: list[tuple[str, str | None]]
    if isinstance(definition, FunctionBinding):
        declared = [(arg.name, arg.annotation) for arg in definition.args if arg.annotation]
    else:
        constructor = infer_constructor(linker, definition)
        declared = [
            (field.arg.name, text)
            for field in (constructor.fields if constructor else ())
            for text in (field.arg.annotation, getattr(field.site, "value", None))
        ]
    return {
        name: ParamDoc("", description, definition.line)
        for name, text in declared
        if text and ("Doc(" in text or "description" in text) and (description := _read_doc(text))
    }


def _read_doc(expression: str) -> str | None:
    node = parse_cached(expression)
    for call in (found for found in (walk(node) if node else ()) if isinstance(found, ast.Call)):
        is_doc = called_name(call) == "Doc" and call.args
        if stated := call.args[0] if is_doc else keyword_arguments(call).get("description"):
            return join_literals(stated)
    return None


def find_stray_docs(function: FunctionBinding, params: Sequence[Param]) -> list[str] | None:
    """List the parameters that the function's own docstring describes, but that it lacks."""
    if not function.doc.text or not parse_param_docs(function.doc):
        return None
    is_wrapped = not is_unwrapped(function)
    takes_any = any(arg.kind.startswith("var") for arg in function.args)
    doc = function.doc
    if is_wrapped or takes_any or function.has_external_doc or "Attributes" in doc.text:
        return None
    names = {param.name for param in params} | {"self", "cls", "None"}
    # A line of prose in the section can look like an entry, but has no description below it.
    entries = parse_param_docs(doc).items()
    return [
        name
        for name, entry in entries
        if name not in names and entry.description and name.islower()
    ] or None


@memoized
def describe(entry: ParamDoc) -> str | None:
    """Return an entry's description. None if it is empty, or only a template's placeholder."""
    text = to_plain_text(entry.description)
    return text if text and not _PLACEHOLDER.fullmatch(text) else None
