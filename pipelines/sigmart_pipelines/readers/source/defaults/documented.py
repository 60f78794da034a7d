"""The default that a docstring states for a parameter."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from sigmart_pipelines.readers.source.defaults.constants import Constants, Value
from sigmart_pipelines.readers.source.defaults.templates import deprecated_nones, lent_docs
from sigmart_pipelines.readers.source.docstrings import ParamDoc, docs_of, param_docs
from sigmart_pipelines.readers.source.headers import documented_header
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Class, Function, Text, expression
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name, is_stand_in

_VALUE = (
    r"""(?::\w+:)?(?P<mark>`*)~?(?P<value>[rb]?'[^'\n]*'|[rb]?"[^"\n]*"|\([^()]*\)|\[[^\[\]]*\]"""
    r"|\{[^{}]*\}|[-+]?\.?\w+(?:(?:\.|(?<=\de)[-+])\w+)*(?:(?<=\d)\.(?=[`)]|$))?)`*"
)
# A value that runs on into "if ...", "for ..." or "* n" is not the whole answer.
_RUNS_ON = r" (?:if|unless|except|when|or|but|otherwise|else|for)\b"
_END = rf"(?=\s*(?:$|[.;)\]](?![\w*/])|,(?!{_RUNS_ON}| ?-?\d)|(?<=\s)\(\D))"
_SAYS_DEFAULT = r"\bdefaults?(?: value)?(?: is| to| ?[:=]|(?<=default)(?<!the default))\s*"
_DEFAULT = re.compile(_SAYS_DEFAULT + _VALUE + _END, re.IGNORECASE)
_MARKED_DEFAULT = re.compile(rf"(?<![<>/] )(?<![\w.]){_VALUE} \((?:the )?default\)", re.IGNORECASE)
_IF_NONE = (
    r"\b(?:if|when) (?:\S+ is |set to |left (?:as|to) )?"
    r"(?:`*None`*|not (?:given|specified|provided|set))(?: \((?:the )?default\))?,? (?:then,? )?"
)
_BECOMES = (
    r"(?:defaults? to|uses?|(?:is|be) set to|corresponds to|means|falls? back to"
    r"|is (?:equivalent to|the same as|treated as))"
)
_INSTEAD = (
    re.compile(rf"{_IF_NONE}{_VALUE} (?:is|will be) (?:used|assumed){_END}", re.IGNORECASE),
    re.compile(
        rf"{_IF_NONE}(?:it |this )?(?:will )?{_BECOMES} {_VALUE}{_END}",
        re.IGNORECASE,
    ),
    re.compile(
        rf"(?<!is )`*None`*(?: \((?:the )?default\))?(?: ?:|, which)? {_BECOMES} {_VALUE}{_END}",
        re.IGNORECASE,
    ),
)
_IN_A_CONDITION = re.compile(r"\b(if|when|for)\b[^.(]*$", re.IGNORECASE)
# In "Seconds to wait for a reply, defaults to 3" the word belongs to the description.
_OPENS_CLAUSE = re.compile(
    r"(?:^|[.;:,()-]|\b(?:and|or|but|else|otherwise))\s*(?:if|when|for)\b[^.(]*$", re.IGNORECASE
)
_LEFT_OUT = re.compile(r"None|\bnot?\b|omitted|\bun(?:set|specified)|efault")
_ABOUT_ANOTHER = re.compile(r"\w (if|when) \S+ is [^.(]*$")  # "used if method is 'a' (default)"
_OF_NONE = re.compile(_IF_NONE, re.IGNORECASE)
_CHANGE_NOTE = re.compile(r"deprecated|versionchanged|future|will (be )?change", re.IGNORECASE)
_HISTORY = re.compile(r"\.\. (?:version\w+|deprecated)::.*", re.DOTALL)
_SPELLINGS = {"true": "True", "false": "False", "none": "None"}
_TYPE_NAMES = {"bool", "int", "float", "str", "object", "complex", "dict", "list"}


class Stated(NamedTuple):
    default: str | None = None  # canonical Python
    instead: Value | None = None  # what it says applies in place of None or another stand-in
    is_choice: bool = False  # the default is also listed among the values that may be passed
    explains_none: bool = False  # it says that None means something other than that default

    def in_place_of(self, marker: str) -> Value | None:
        return None if marker == "None" and self.explains_none else self.instead


_NOTHING = Stated()


def documented_default(linker: Linker, described: Function | Class, param: str) -> Stated:
    file = described.outline.file
    stated = (_stated_in(linker, described, param, doc, file) for doc in docs_of(described))
    return next((result for result in stated if result is not _NOTHING), _NOTHING)


def lent_default(linker: Linker, described: Function | Class, param: str) -> Stated:
    """What a shared docstring states, which may have been written for another signature."""
    lent = lent_docs(linker, described)
    stated = (_stated_in(linker, described, param, doc, file) for doc, file in lent)
    return next((result for result in stated if result.instead), _NOTHING)


def is_said_to_change(linker: Linker, described: Function | Class, param: str) -> bool:
    """Whether a docstring tells of a past or coming change to the parameter."""
    if param in deprecated_nones(described.outline):
        return True
    docs = [*docs_of(described), *(doc for doc, _ in lent_docs(linker, described))]
    entries = filter(None, (param_docs(doc).get(param) for doc in docs))
    return any(_CHANGE_NOTE.search(entry.description) for entry in entries)


def _stated_in(
    linker: Linker, described: Function | Class, param: str, doc: Text, file: str | None
) -> Stated:
    entry = param_docs(doc).get(param)
    said = _in_entry(entry) if entry else []
    line = entry.line if entry and said else doc.line
    if not said and (text := _in_first_line(doc, _called(described)).get(param)):
        said = [_Said(text, is_code=True)]
    values = {_canonical(linker, described, mention, entry) for mention in said} - {None}
    default, effective = (values.pop() if len(values) == 1 else None) or (None, None)
    other = _instead_of_none(entry, param) if entry else None
    if effective in (None, "None") or is_stand_in(effective or ""):
        found = _canonical(linker, described, other, entry) if other else None
        effective = found[1] if found and found[1] != "None" else None
    if not default and not effective:
        return _NOTHING
    choices = entry.type.partition("efault")[0].replace('"', "'") if entry else ""
    instead = Value(effective, "docstring", file, line) if effective else None
    explains_none = bool(entry and effective and not other and _OF_NONE.search(entry.description))
    return Stated(default, instead, bool(default and default in choices), explains_none)


class _Said(NamedTuple):
    text: str
    is_code: bool  # set off as code, so a bare word is a name and not prose


def _called(described: Function | Class) -> str:
    if described.name in ("__init__", "__new__") and isinstance(described.scope, Class):
        return described.scope.name
    return described.name


@lru_cache(maxsize=8)
def _in_first_line(doc: Text, name: str) -> dict[str, str]:
    header = documented_header(doc.text, name)
    return {arg.name: arg.default for arg in header[0] if arg.default} if header else {}


def _in_entry(entry: ParamDoc) -> list[_Said]:
    """The type line is trusted over the prose under it."""
    if "efault" in entry.type and (found := _DEFAULT.search(entry.type)):
        return [_Said(found["value"], is_code=True)]
    if "efault" not in entry.description or "efault" in entry.type:
        return []
    prose = _prose(entry)
    matches = [*_DEFAULT.finditer(prose)]
    # "If None, defaults to 3" tells what stands in for None, not what the default is.
    plain = [match for match in matches if not _ends_in_condition(prose[: match.start()])]
    if not matches and "default)" in prose:
        marked = _MARKED_DEFAULT.finditer(prose)
        plain = [match for match in marked if not _ABOUT_ANOTHER.search(prose[: match.start()])]
    return [_Said(match["value"], bool(match["mark"])) for match in plain]


def _ends_in_condition(text: str) -> bool:
    found = _IN_A_CONDITION.search(text)
    if found is None:
        return False
    is_closed = text.endswith((", ", "; "))
    return not is_closed or bool(_OPENS_CLAUSE.search(text) or _LEFT_OUT.search(found[0]))


def _instead_of_none(entry: ParamDoc, param: str) -> _Said | None:
    if "None" not in entry.description and "f not " not in entry.description:
        return None
    prose = _prose(entry).replace(f"`{param}=", "`")
    found = {
        _Said(match["value"], bool(match["mark"]))
        for pattern in _INSTEAD
        for match in pattern.finditer(prose)
    }
    return found.pop() if len(found) == 1 else None


def _prose(entry: ParamDoc) -> str:
    return " ".join(_HISTORY.sub("", entry.description).split())


def _canonical(
    linker: Linker, described: Function | Class, said: _Said, entry: ParamDoc | None
) -> tuple[str, str | None] | None:
    """The value as the docstring spells it, and with its names resolved."""
    text = _SPELLINGS.get(said.text.lower()) or _without_full_stop(said, entry)
    node = expression(text)
    if node is None:
        return None
    written = default_from_node(node)
    if written.effective or written.value_type == "str":
        return written.value or "", written.value
    name = dotted_name(node)
    if name is None:
        return None
    if entry and re.search(rf"""['"]{re.escape(name)}['"]""", entry.type):
        return repr(name), repr(name)  # one of the listed strings, without its quotes
    if "." not in name and not said.is_code:
        return None
    params = {arg.name for arg in getattr(described, "args", ())}
    value = Constants(linker, described, params).text_of(node)
    if value is None or (isinstance(node, ast.Name) and _is_plain_word(name, value)):
        return None
    return name, value


def _without_full_stop(said: _Said, entry: ParamDoc | None) -> str:
    """`1.` can be a float, but more often the point ends the sentence."""
    bare, types = said.text.removesuffix("."), entry.type if entry else ""
    may_be_float = "float" in types or (said.is_code and "int" not in types)
    return said.text if may_be_float and bare.lstrip("+-").isdigit() else bare


def _is_plain_word(name: str, value: str) -> bool:
    """Whether a word such as `all` or `mean` only happens to be the name of something."""
    return name.islower() and name not in _TYPE_NAMES and "_" not in name and value.endswith(name)
