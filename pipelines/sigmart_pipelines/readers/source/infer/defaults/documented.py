"""Reads the default that a docstring states for a parameter."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder, EffectiveValue
from sigmart_pipelines.readers.source.infer.defaults.templates import (
    find_deprecated_nones,
    find_inherited_docstrings,
    find_template_docstrings,
)
from sigmart_pipelines.readers.source.model import (
    ClassBinding,
    Docstring,
    FunctionBinding,
    memoized,
    name_in_calls,
)
from sigmart_pipelines.readers.source.parse.docstrings import (
    ParamDoc,
    collect_docstrings,
    parse_param_docs,
)
from sigmart_pipelines.readers.source.parse.parameters import parse_docstring_signature
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import (
    default_from_node,
    dotted_name,
    is_sentinel_string,
)

_VALUE = (
    r"""(?::[\w:]+:)?(?P<mark>`*)~?(?P<value>[rb]?'[^'\n]*'|[rb]?"[^"\n]*"|\([^()]*\)"""
    r"|\[[^\[\]]*\]|\{[^{}]*\}|[-+]?\.?\w+(?:(?:\.|(?<=\de)[-+])\w+)*(?:(?<=\d)\.(?=[`)]|$))?)`*"
)
# A value followed by "if ...", "for ..." or "* n" is conditional or incomplete, so is ignored.
_CONTINUES = r" (?:if|unless|except|when|or|but|otherwise|else|for)\b"
_END = rf"(?=\s*(?:$|[.;)\]](?![\w*/])|,(?!{_CONTINUES}| ?-?\d)|(?<=\s)\(\D))"
_SAYS_DEFAULT = (
    r"\bdefaults?(?: value)?(?: is(?: set to)?| to| ?[:=]"
    r"|(?<=the default)(?: [a-z]+){1,2} is|(?<=default)(?<!the default))\s*"
)
_DEFAULT = re.compile(_SAYS_DEFAULT + _VALUE + _END, re.IGNORECASE)
_MARKED_DEFAULT = re.compile(rf"(?<![<>/] )(?<![\w.]){_VALUE} \((?:the )?default\)", re.IGNORECASE)
_BY_DEFAULT = (
    re.compile(rf"(?:^|[.,;(] ?|\b(?:is|set to) ){_VALUE} (?:is used )?by default{_END}", re.I),
    re.compile(
        rf"\bby default,? (?:(?:it|this) is (?:set to )?|set to |uses ){_VALUE}{_END}", re.I
    ),
    re.compile(rf"\bby default,? {_VALUE} is used{_END}", re.IGNORECASE),
)
_OMITTED = (
    r"(?:`*None`*|not (?:given|specified|provided|set|passed|supplied)|omitted|un(?:set|specified))"
)
_IF_NONE = (
    r"\b(?:if|when) (?:\S+ is |set to |left (?:as |to )?)?"
    rf"{_OMITTED}(?: or {_OMITTED})?(?: \((?:the )?default\))?,? (?:then,? )?"
)
_THE_VALUE = r"(?:(?:an?|the) (?:default |value |default value )(?:of )?)?"
_BECOMES = (
    r"(?:defaults? to|uses?|(?:is|be) set to|corresponds to|means|falls? back to"
    r"|is (?:equivalent to|the same as|treated as))"
)
_NONE_REPLACEMENTS = (
    re.compile(
        rf"{_IF_NONE}{_THE_VALUE}{_VALUE} (?:is|will be) (?:used|assumed){_END}", re.IGNORECASE
    ),
    re.compile(
        rf"{_IF_NONE}(?:it |this |the value )?(?:will )?{_BECOMES} {_THE_VALUE}{_VALUE}{_END}",
        re.IGNORECASE,
    ),
    re.compile(
        rf"(?<!is )`*None`*(?: \((?:the )?default\))?(?: ?:|, which)? {_BECOMES} {_VALUE}{_END}",
        re.IGNORECASE,
    ),
)
_IN_A_CONDITION = re.compile(r"\b(if|when|for)\b[^.(]*$", re.IGNORECASE)
# In "Seconds to wait for a reply, defaults to 3", "for" does not start a condition.
_OPENS_CLAUSE = re.compile(
    r"(?:^|[.;:,()-]|\b(?:and|or|but|else|otherwise))\s*(?:if|when|for)\b[^.(]*$", re.IGNORECASE
)
_SAYS_OMITTED = re.compile(r"None|\bnot?\b|omitted|\bun(?:set|specified)|efault")
_ABOUT_ANOTHER = re.compile(r"\w (if|when) \S+ is [^.(]*$")  # "used if method is 'a' (default)"
_SAYS_IF_OMITTED = re.compile(_OMITTED.replace(" ", r"\s+"))
_OF_NONE = re.compile(_IF_NONE, re.IGNORECASE)
_CHANGE_NOTE = re.compile(r"deprecated|versionchanged|future|will (be )?change", re.IGNORECASE)
_HISTORY = re.compile(r"\.\. (?:version\w+|deprecated)::.*", re.DOTALL)
_FUTURE = re.compile(  # "Starting in release 2.0, this will default to False."
    r"\b(?:starting (?:in|with|from)|in (?:the |a )?(?:future|next)|(?:in|from) (?:\w+ )?v?\d+\.\d)"
    r"(?:(?!\. ).)*? will (?:(?!\. ).)*",
    re.IGNORECASE,
)
_SPELLINGS = {"true": "True", "false": "False", "none": "None"}
_TYPE_NAMES = {"bool", "int", "float", "str", "object", "complex", "dict", "list"}


class DocumentedDefault(NamedTuple):
    """What a docstring says about one parameter's default."""

    default: str | None = None  # canonical Python
    replacement: EffectiveValue | None = None  # the value said to replace None or another sentinel
    is_choice: bool = False  # the default is also listed among the values that may be passed
    explains_none: bool = False  # it says that None means something other than that default

    def replacement_for(self, sentinel: str) -> EffectiveValue | None:
        """Return the value that, according to the docstring, replaces the given sentinel."""
        return None if sentinel == "None" and self.explains_none else self.replacement


_UNDOCUMENTED = DocumentedDefault()


def read_documented_default(
    linker: Linker, definition: FunctionBinding | ClassBinding, param: str
) -> DocumentedDefault:
    """Read the parameter's default from the definition's own docstrings."""
    if not (docs := collect_docstrings(definition)):
        return _UNDOCUMENTED
    file = definition.outline.file
    documented = (_read_docstring(linker, definition, param, doc, file) for doc in docs)
    return next((result for result in documented if result is not _UNDOCUMENTED), _UNDOCUMENTED)


def read_template_default(
    linker: Linker, definition: FunctionBinding | ClassBinding, param: str
) -> DocumentedDefault:
    """Read the default from a template or an overridden method, whose signature may differ."""
    templates = find_template_docstrings(linker, definition)
    templates += find_inherited_docstrings(linker, definition, param)
    documented = (_read_docstring(linker, definition, param, doc, file) for doc, file in templates)
    return next((result for result in documented if result.replacement), _UNDOCUMENTED)


def has_change_note(linker: Linker, definition: FunctionBinding | ClassBinding, param: str) -> bool:
    """Return whether a docstring mentions a past or future change to the parameter."""
    if param in find_deprecated_nones(definition.outline):
        return True
    docs = [
        *collect_docstrings(definition),
        *(doc for doc, _ in find_template_docstrings(linker, definition)),
    ]
    entries = filter(None, (parse_param_docs(doc).get(param) for doc in docs))
    return any(_CHANGE_NOTE.search(entry.description) for entry in entries)


def _read_docstring(
    linker: Linker,
    definition: FunctionBinding | ClassBinding,
    param: str,
    doc: Docstring,
    file: str | None,
) -> DocumentedDefault:
    entry = parse_param_docs(doc).get(param)
    mentions = _find_default_mentions(entry) if entry else []
    line = entry.line if entry and mentions else doc.line
    if not mentions and (text := _read_signature_line(doc, name_in_calls(definition)).get(param)):
        mentions = [_Mention(text, is_code=True)]
    values = {_canonicalize(linker, definition, mention, entry) for mention in mentions} - {None}
    default, effective = (values.pop() if len(values) == 1 else None) or (None, None)
    other = _find_none_replacement(entry, param) if entry else None
    if effective in (None, "None", "'None'") or is_sentinel_string(effective or ""):
        found = _canonicalize(linker, definition, other, entry) if other else None
        effective = found[1] if found and found[1] != "None" else None
    if not default and not effective:
        return _UNDOCUMENTED
    choices = entry.type.partition("efault")[0].replace('"', "'") if entry else ""
    replacement = EffectiveValue(effective, "docstring", file, line) if effective else None
    explains_none = bool(entry and effective and not other and _OF_NONE.search(entry.description))
    return DocumentedDefault(
        default, replacement, bool(default and default in choices), explains_none
    )


class _Mention(NamedTuple):
    text: str
    is_code: bool  # formatted as code, so a bare word is a name rather than prose


@lru_cache(maxsize=8)
def _read_signature_line(doc: Docstring, name: str) -> dict[str, str]:
    header = parse_docstring_signature(doc.text, name)
    return {arg.name: arg.default for arg in header[0] if arg.default} if header else {}


@memoized
def _find_default_mentions(entry: ParamDoc) -> list[_Mention]:
    """Find the defaults that an entry states. Its type line takes priority over its prose."""
    if "efault" in entry.type and (found := _DEFAULT.search(entry.type)):
        return [_Mention(found["value"], is_code=True)]
    if "efault" not in entry.description or "efault" in entry.type:
        return []
    prose = _current_prose(entry)
    matches = [*_DEFAULT.finditer(prose)]
    # "If None, defaults to 3" gives the replacement for None, not the written default.
    plain = [match for match in matches if not _ends_in_condition(prose[: match.start()])]
    if not matches and "y default" in prose:
        matches = [match for pattern in _BY_DEFAULT for match in pattern.finditer(prose)]
        plain = [match for match in matches if not _IN_A_CONDITION.search(prose[: match.start()])]
    if not matches and "default)" in prose:
        marked = _MARKED_DEFAULT.finditer(prose)
        plain = [match for match in marked if not _ABOUT_ANOTHER.search(prose[: match.start()])]
    return [_Mention(match["value"], bool(match["mark"])) for match in plain]


def _ends_in_condition(text: str) -> bool:
    found = _IN_A_CONDITION.search(text)
    if found is None:
        return False
    is_closed = text.endswith((", ", "; "))
    return not is_closed or bool(_OPENS_CLAUSE.search(text) or _SAYS_OMITTED.search(found[0]))


def _find_none_replacement(entry: ParamDoc, param: str) -> _Mention | None:
    if not _SAYS_IF_OMITTED.search(entry.description):
        return None
    prose = _current_prose(entry).replace(f"`{param}=", "`")
    prose = prose.replace(f", ``{param}`` ", ", it ").replace(f", `{param}` ", ", it ")
    found = {
        _Mention(match["value"], bool(match["mark"]))
        for pattern in _NONE_REPLACEMENTS
        for match in pattern.finditer(prose)
    }
    return found.pop() if len(found) == 1 else None


def _current_prose(entry: ParamDoc) -> str:
    prose = " ".join(_HISTORY.sub("", entry.description).split())
    return _FUTURE.sub("", prose) if " will " in prose else prose


def _canonicalize(
    linker: Linker,
    definition: FunctionBinding | ClassBinding,
    mention: _Mention,
    entry: ParamDoc | None,
) -> tuple[str, str | None] | None:
    """Return the value twice: as the docstring spells it, and with its names resolved."""
    text = _SPELLINGS.get(mention.text.lower()) or _strip_full_stop(mention, entry)
    node = parse_cached(text)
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
    if "." not in name and not mention.is_code:
        return None
    params = getattr(definition, "params", {})
    value = ConstantFolder(linker, definition, params).fold_to_text(node)
    if value is None or (isinstance(node, ast.Name) and _is_plain_word(name, value)):
        return None
    return name, value


def _strip_full_stop(mention: _Mention, entry: ParamDoc | None) -> str:
    """Remove the point from `1.`, unless the type suggests that it is a float."""
    bare, types = mention.text.removesuffix("."), entry.type if entry else ""
    may_be_float = "float" in types or (mention.is_code and "int" not in types)
    return mention.text if may_be_float and bare.lstrip("+-").isdigit() else bare


def _is_plain_word(name: str, value: str) -> bool:
    """Return whether a word such as `all` or `mean` is only by chance the name of an object."""
    return name.islower() and name not in _TYPE_NAMES and "_" not in name and value.endswith(name)
