"""Parses the parameter and return sections of numpydoc, Google, reST and Markdown docstrings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from sigmart_pipelines.readers.source.model import (
    ClassBinding,
    Docstring,
    FunctionBinding,
    constructed_class,
    memoized,
)

_TITLES = r"(?:(?:Other|Keyword|Optional) )?(?:Param(?:eter)?s|Arg(?:ument)?s|Kwargs)|Attributes"
_SECTION = re.compile(
    rf"^[ \t]*(?:(?:#+ +|\*\*|__)(?=(?:{_TITLES})[:*_ ]*$))?({_TITLES})"
    r"(?::?[ \t]*\n[ \t]*[-=]{3,}|::?|[:*_]{2,3}|(?P<bare>))[ \t]*\n",
    re.MULTILINE | re.IGNORECASE,
)
_UNDERLINE = re.compile(r"\s*[-=]{3,}\s*")
_NAME = r"[\\*`]*\w+[`*]*"
_BULLETS = ("- ", "* ", "+ ")
_GOOGLE_ENTRY = re.compile(
    rf"(?:[-*+] +)?({_NAME}(?:, *{_NAME})*) *(?:[*_]?\((.*?)\)[*_]? *)?"
    r"(?::(?:\*\*)?|--|[-\u2013\u2014] |$)(.*)"
)
_NUMPY_ENTRY = re.compile(rf"({_NAME}(?:, *{_NAME})*) *(?::(.*))?")
_FIELD = re.compile(
    r"^([ \t]*)[:@](param|parameter|arg|argument|key|keyword|type) +(?:([^:\n]+) )?[\\*]*(\w+)"
    r"(?:=(\S+?))? *:"
    r"(.*(?:\n+\1[ \t]+(?:[^\s:]|:[\w:]+:`).*)*)",
    re.MULTILINE,
)
_RETURNS = re.compile(
    r"^[ \t]*(?:Returns\n[ \t]*-{3,}\s+(?P<numpy>.+)|:rtype:(?P<rest>.+)"
    r"|Returns?:\s+(?P<google>[^\s:]+(?: or [^\s:]+)*|:class:\S+)(?::|$))",
    re.MULTILINE,
)


@dataclass(eq=False, slots=True)
class ParamDoc:
    """One parameter's entry in a docstring."""

    type: str  # such as `int, default=3`
    description: str
    line: int
    # Whether it is listed as a keyword, or is no parameter at all, as an attribute or `*args` is.
    role: Literal["param", "keyword", "other"] = "param"
    memo: dict[Any, Any] | None = None


def collect_docstrings(definition: FunctionBinding | ClassBinding) -> list[Docstring]:
    """List the docstrings that describe the parameters. A constructor also has its class's."""
    docs = [definition.doc] if definition.doc.text else []
    class_ = constructed_class(definition)
    return [*docs, class_.doc] if class_ and class_.doc.text else docs


@memoized
def parse_param_docs(doc: Docstring) -> dict[str, ParamDoc]:
    """Parse a docstring's parameter entries, by parameter name."""
    found: dict[str, ParamDoc] = {}
    # A title without a colon, emphasis or underline counts only as a Markdown heading.
    titles = (one for one in _SECTION.finditer(doc.text) if one["bare"] is None or "#" in one[0])
    for section in sorted(titles, key=lambda match: match[1] == "Attributes"):
        # An Attributes section describes the parameters only if no other section does.
        if section[1] != "Attributes" or not found:
            line = doc.line + doc.text.count("\n", 0, section.end())
            is_numpy = section[0].count("\n") > 1
            for name, entry in _parse_entries(
                doc.text[section.end() :].split("\n"), line, is_numpy
            ):
                if section[1] == "Attributes":
                    entry.role = "other"
                elif entry.role == "param" and section[1].lower().startswith(("k", "other")):
                    entry.role = "keyword"
                found.setdefault(name, entry)
    for field in _FIELD.finditer(doc.text):
        _, role, type_, name, default, text = field.groups()
        line = doc.line + doc.text.count("\n", 0, field.start())
        stated = ", ".join(filter(None, [type_, default and f"default={default}"]))
        is_keyword = role.startswith("key")
        known = found.get(name, ParamDoc(stated, "", line, "keyword" if is_keyword else "param"))
        if f"*{name}" in field[0].partition("\n")[0]:
            known.role = "other"
        part = "type" if role == "type" else "description"
        found[name] = replace(known, **{part: text.strip()})  # type: ignore[arg-type]
    return found


def _parse_entries(lines: list[str], first: int, is_numpy: bool) -> Iterator[tuple[str, ParamDoc]]:
    for index, heading, rest in _split_blocks(lines):
        # A long type continues on the next line after a backslash.
        while heading.endswith("\\") and rest:
            heading = f"{heading[:-1].strip()} {rest.pop(0)}"
        if is_numpy and (found := _NUMPY_ENTRY.fullmatch(heading)):
            entry = ParamDoc((found[2] or "").strip(), "\n".join(rest).strip(), first + index)
        elif found := _GOOGLE_ENTRY.match(heading):
            entry = ParamDoc(found[2] or "", "\n".join([found[3], *rest]).strip(), first + index)
        else:
            continue
        if "*" in found[1] and not found[1].endswith("*"):
            entry.role = "other"
        for name in found[1].split(","):
            yield name.strip(" \\*`"), entry


def _split_blocks(lines: list[str]) -> list[tuple[int, str, list[str]]]:
    """Split a section into entries: the line's index, its text, and the lines indented below."""
    blocks: list[tuple[int, str, list[str]]] = []
    depth = None
    for index, line in enumerate(lines):
        text = line.lstrip()
        indent = len(line) - len(text)
        if blocks and (not text or indent > (depth or 0)):
            blocks[-1][2].append(text.rstrip())
        elif text and _UNDERLINE.fullmatch(text):
            return blocks[:-1]
        elif blocks and blocks[0][1].startswith(_BULLETS) and not text.startswith(_BULLETS):
            if not lines[index - 1].strip():
                break
            blocks[-1][2].append(text.rstrip())  # Markdown needs no indent to continue an item
        elif text and depth not in (None, indent):
            break
        elif text:
            depth = indent
            blocks.append((index, text.rstrip(), []))
    return blocks


@memoized
def parse_return_doc(doc: Docstring) -> str | None:
    """Return the documented return type, including any name, as in `self : object`."""
    found = _RETURNS.search(doc.text) if "Return" in doc.text or ":rtype:" in doc.text else None
    return (found["numpy"] or found["rest"] or found["google"]).strip() if found else None
