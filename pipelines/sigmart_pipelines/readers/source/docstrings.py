"""Finds what a docstring says of each parameter, in numpydoc, Google or reST style."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sigmart_pipelines.readers.source.model import Class, Function, Text

_TITLES = r"(?:(?:Other|Keyword|Optional) )?(?:Param(?:eter)?s|Arg(?:ument)?s|Kwargs)|Attributes"
_SECTION = re.compile(
    rf"^[ \t]*({_TITLES})(?::?[ \t]*\n[ \t]*[-=]{{3,}}|::?)[ \t]*\n", re.MULTILINE | re.IGNORECASE
)
_UNDERLINE = re.compile(r"\s*[-=]{3,}\s*")
_NAME = r"[\\*`]*\w+[`*]*"
_GOOGLE_ENTRY = re.compile(rf"(?:[-*] )?({_NAME}(?:, *{_NAME})*) *(?:\((.*?)\) *)?(?::|--|$)(.*)")
_NUMPY_ENTRY = re.compile(rf"({_NAME}(?:, *{_NAME})*) *(?::(.*))?")
_FIELD = re.compile(
    r"^([ \t]*)[:@](param|parameter|arg|argument|key|keyword|type) +(?:([^:\n]+) )?[\\*]*(\w+) *:"
    r"(.*(?:\n+\1[ \t]+[^\s:].*)*)",
    re.MULTILINE,
)
_RETURNS = re.compile(
    r"^[ \t]*(?:Returns\n[ \t]*-{3,}\s+(?P<numpy>.+)|:rtype:(?P<rest>.+)"
    r"|Returns?:\s+(?P<google>[^\s:]+(?: or [^\s:]+)*|:class:\S+)(?::|$))",
    re.MULTILINE,
)


class ParamDoc(NamedTuple):
    type: str  # such as `int, default=3`
    description: str
    line: int


def docs_of(definition: Function | Class) -> list[Text]:
    """The docstrings that describe its parameters: for a constructor, the class's too."""
    docs = [definition.doc]
    if definition.name in ("__init__", "__new__") and isinstance(definition.scope, Class):
        docs.append(definition.scope.doc)
    return [doc for doc in docs if doc.text]


@lru_cache(maxsize=64)
def param_docs(doc: Text) -> dict[str, ParamDoc]:
    found: dict[str, ParamDoc] = {}
    sections = sorted(_SECTION.finditer(doc.text), key=lambda match: match[1] == "Attributes")
    for section in sections:
        # Beside a list of parameters, attributes are something else, even under the same name.
        if section[1] != "Attributes" or not found:
            line = doc.line + doc.text.count("\n", 0, section.end())
            is_numpy = section[0].count("\n") > 1
            for name, entry in _entries(doc.text[section.end() :].split("\n"), line, is_numpy):
                found.setdefault(name, entry)
    for field in _FIELD.finditer(doc.text):
        _, role, type_, name, text = field.groups()
        line = doc.line + doc.text.count("\n", 0, field.start())
        known = found.get(name, ParamDoc(type_ or "", "", line))
        part = "type" if role == "type" else "description"
        found[name] = known._replace(**{part: text.strip()})  # type: ignore[arg-type]
    return found


def _entries(lines: list[str], first: int, is_numpy: bool) -> Iterator[tuple[str, ParamDoc]]:
    for index, heading, rest in _blocks(lines):
        # A type that is too long for its line goes on after a backslash.
        while heading.endswith("\\") and rest:
            heading = f"{heading[:-1].strip()} {rest.pop(0)}"
        if is_numpy and (found := _NUMPY_ENTRY.fullmatch(heading)):
            entry = ParamDoc((found[2] or "").strip(), "\n".join(rest).strip(), first + index)
        elif found := _GOOGLE_ENTRY.match(heading):
            entry = ParamDoc(found[2] or "", "\n".join([found[3], *rest]).strip(), first + index)
        else:
            continue
        for name in found[1].split(","):
            yield name.strip(" \\*`"), entry


def _blocks(lines: list[str]) -> list[tuple[int, str, list[str]]]:
    """Each line at the section's own depth, with its index and the deeper lines under it."""
    blocks: list[tuple[int, str, list[str]]] = []
    depth = None
    for index, line in enumerate(lines):
        text = line.lstrip()
        indent = len(line) - len(text)
        if blocks and (not text or indent > (depth or 0)):
            blocks[-1][2].append(text.rstrip())
        elif text and _UNDERLINE.fullmatch(text):
            return blocks[:-1]
        elif text and depth not in (None, indent):
            break
        elif text:
            depth = indent
            blocks.append((index, text.rstrip(), []))
    return blocks


def documented_return(doc: str) -> str | None:
    """The type under Returns, with its name if it has one: `self : object`."""
    found = _RETURNS.search(doc) if "Return" in doc or ":rtype:" in doc else None
    return (found["numpy"] or found["rest"] or found["google"]).strip() if found else None
