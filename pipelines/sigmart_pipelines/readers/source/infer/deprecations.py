"""Finds the deprecations that decorators and docstrings declare."""

import ast
import inspect
import re

from sigmart_pipelines.readers.records import Param
from sigmart_pipelines.readers.source.expressions import (
    callee_text,
    keyword_arguments,
    parse_call,
    string_value,
)
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.parse.docstrings import collect_docstrings, parse_param_docs
from sigmart_pipelines.readers.syntax.naming import last_part

_ABOUT_PARAMS = re.compile(r"arg|param|keyword|positional|kw|option")
_ABOUT_POSITION = re.compile(r"positional|non_?keyword|keyword_only|posargs")
_DEPRECATES = re.compile(
    r"(?<!un)(?<!non_)deprecat|(rename|delete)\w*_(param|kw|arg|key)|make_keyw"
)
_ONLY_SILENCES = re.compile(r"ignore|silence|suppress|filter")
_DIRECTIVE = re.compile(r"^\.\. deprecated::(.*(?:\n+[ \t]+.*)*)", re.MULTILINE)
_PARAM_DIRECTIVE = re.compile(r"\.\. deprecated::(.*(?:\n\n?.+)?(?:\n.+)*)")
_OPENS_WITH_NOTICE = re.compile(r"[\s*(\[]*(this \w+ is |is )?deprecated\b(?! \w+s\b).*", re.I)
# A notice such as "Passing a list is deprecated" does not deprecate the callable itself.
_ABOUT_A_USE = re.compile(
    r"\s*[\d.]*\s+(Passing|Returning|Setting|Specifying|Providing) (?!this\b)"
)
# Under a parameter, the directive often deprecates only one of its values.
_ABOUT_A_VALUE = re.compile(
    r"""default|\bvalues?\b|\boptions?\b|passing|setting|support|using|\bNone\b|\w=|['"]\w+['"]""",
    re.IGNORECASE,
)


def find_deprecation(definition: FunctionBinding | ClassBinding) -> str | None:
    """Return the deprecation message of a function or class. None if it is not deprecated."""
    for text in definition.decorators:
        name = _deprecating_name(text)
        if name and not _ABOUT_PARAMS.search(name) and not _find_listed_params(text, definition):
            return _find_message(text)
    doc = definition.doc.text
    if "eprecated" not in doc and "DEPRECATED" not in doc:
        return None
    if directive := _DIRECTIVE.search(inspect.cleandoc(doc)):
        return None if _ABOUT_A_USE.match(directive[1]) else _normalize_message(directive[1])
    notice = _OPENS_WITH_NOTICE.match(doc)
    return _normalize_message(notice[0]) if notice else None


def apply_param_deprecations(
    params: list[Param], definition: FunctionBinding | ClassBinding
) -> list[Param]:
    """Mark the parameters that are deprecated, renamed, or becoming keyword-only."""
    for text in definition.decorators:
        if name := _deprecating_name(text):
            if _ABOUT_POSITION.search(name):
                params = _mark_positional_warnings(params, text)
            else:
                params = _mark_renamed_or_dropped(params, text, definition)
    for doc in collect_docstrings(definition):
        if "eprecated" in doc.text:
            notices = {
                name: _find_param_notice(entry.description)
                for name, entry in parse_param_docs(doc).items()
            }
            params = [
                param._replace(deprecated=param.deprecated or notices.get(param.name or ""))
                for param in params
            ]
    return params


def _deprecating_name(decorator: str) -> str | None:
    name = last_part(callee_text(decorator)).lower()
    return name if _DEPRECATES.search(name) and not _ONLY_SILENCES.search(name) else None


def _mark_positional_warnings(params: list[Param], decorator: str) -> list[Param]:
    """Mark the parameters that may still be passed by position, but with a warning."""
    kinds = [param.kind for param in params]
    named = _find_strings(decorator)
    if "var_positional" in kinds:
        return params
    if "keyword_only" in kinds and "allowed" not in decorator:
        warned = [param for param in params if param.kind == "keyword_only"]
    else:
        warned = [
            param
            for param in params
            if param.kind == "positional_or_keyword" and not param.is_receiver
        ]
        if "keyword_only" in callee_text(decorator):  # the decorator names the first one that warns
            first = next((i for i, param in enumerate(warned) if param.name in named), len(warned))
            warned = warned[first:]
        elif any(param.name in named for param in params):  # it names those that stay positional
            warned = [param for param in warned if param.name not in named]
        else:
            warned = [param for param in warned if param.has_default]
    return [
        param._replace(kind="positional_or_keyword", warns_if_positional=True)
        if param in warned
        else param
        for param in params
    ]


def _mark_renamed_or_dropped(
    params: list[Param], decorator: str, definition: FunctionBinding | ClassBinding
) -> list[Param]:
    if not _ABOUT_PARAMS.search(last_part(callee_text(decorator)).lower()):
        named = _find_listed_params(decorator, definition)
        return [
            param._replace(deprecated=_find_message(decorator)) if param.name in named else param
            for param in params
        ]
    by_name = {param.name: param for param in params}
    for old, new in _parse_renamings(decorator):
        if old in by_name:
            notice = (
                f"Use {new} instead." if new in by_name and new != old else _find_message(decorator)
            )
            by_name[old] = by_name[old]._replace(deprecated=notice)
        elif new in by_name:
            by_name[new] = by_name[new]._replace(former_name=old)
    return list(by_name.values())


def _parse_renamings(decorator: str) -> list[tuple[str, str | None]]:
    """Read old and new names from `("old", "new")`, `({"old": "new"})` or `(old="new")`."""
    call = parse_call(decorator)
    if call is None:
        return []
    for table in (node for node in ast.walk(call) if isinstance(node, ast.Dict)):
        if table in call.args[:1]:
            pairs = zip(map(string_value, table.keys), map(string_value, table.values), strict=True)
            return [(old, new) for old, new in pairs if old]
    options = {key: string_value(value) for key, value in keyword_arguments(call).items()}
    stated = [
        value
        for word in ("old", "new")
        for key, value in options.items()
        if key.startswith(word) and value
    ]
    names = [text for text in map(string_value, call.args) if text and text.isidentifier()] + stated
    if names:
        return [(names[0], names[1] if len(names) > 1 else None)]
    listed: list[tuple[str, str | None]]
    listed = [(name, None) for name in _find_strings(decorator) if name not in options.values()]
    return listed or [(key, value) for key, value in options.items() if value]


def _find_listed_params(decorator: str, definition: FunctionBinding | ClassBinding) -> set[str]:
    """Find the parameters that a general-purpose decorator names in a list or a dict."""
    call = parse_call(decorator)
    if call is None or isinstance(definition, ClassBinding):
        return set()
    holders = [node for node in ast.walk(call) if isinstance(node, ast.List | ast.Tuple | ast.Dict)]
    named = {string_value(child) for holder in holders for child in ast.iter_child_nodes(holder)}
    return {arg.name for arg in definition.args if arg.name in named}


def _find_strings(decorator: str) -> list[str]:
    call = parse_call(decorator)
    return list(filter(None, map(string_value, ast.walk(call)))) if call else []


def _find_message(decorator: str) -> str:
    return _normalize_message(
        max((text for text in _find_strings(decorator) if " " in text), key=len, default="")
    )


def _find_param_notice(description: str) -> str | None:
    if notice := _OPENS_WITH_NOTICE.match(description):
        return _normalize_message(notice[0])
    directive = _PARAM_DIRECTIVE.search(description)
    if directive is None:
        return None
    sentence = re.split(r"\.\s", _normalize_message(directive[1]))[0]
    return None if _ABOUT_A_VALUE.search(sentence) else _normalize_message(directive[1])


def _normalize_message(text: str) -> str:
    return " ".join(text.split()) or "Deprecated."
