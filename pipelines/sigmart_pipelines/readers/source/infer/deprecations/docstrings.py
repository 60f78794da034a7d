"""Finds the deprecations that docstrings and sentinel defaults declare."""

import inspect
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.records import Deprecation
from sigmart_pipelines.readers.source.expressions import callee_text
from sigmart_pipelines.readers.source.infer.defaults.templates import find_template_docstrings
from sigmart_pipelines.readers.source.infer.deprecations.details import build_deprecation
from sigmart_pipelines.readers.source.infer.descriptions import to_plain_text
from sigmart_pipelines.readers.source.model import ClassBinding, Docstring, FunctionBinding
from sigmart_pipelines.readers.source.parse.docstrings import (
    ParamDoc,
    collect_docstrings,
    parse_param_docs,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import to_snake_case
from sigmart_pipelines.readers.syntax.naming import last_part

_DIRECTIVE = re.compile(r"^\.\. deprecated::(.*(?:\n+[ \t]+.*)*)", re.MULTILINE)
_PARAM_DIRECTIVE = re.compile(r"\.\. deprecated::(.*(?:\n\n?.+)?(?:\n.+)*)")
_OPENS_WITH_NOTICE = re.compile(
    r"[\s*(\[]*(this \w+ is |is )?deprecated\b"
    r"(?! \w+s\b| (name|version|form|behaviou?r) (to|that)).*(\n.*\S.*)*",
    re.I,
)
# A notice such as "Passing a list is deprecated" does not deprecate the callable itself.
_ABOUT_A_USE = re.compile(
    r"\s*[\d.]*\s+(Passing|Returning|Setting|Specifying|Providing|When) (?!this\b)"
)
# Under a parameter, the directive often deprecates only one of its values.
_ABOUT_A_VALUE = re.compile(
    r"""default|\bvalues?\b|\boptions?\b|passing|setting|support|using|\bNone\b|\w="""
    r"""|['"][\w.-]+['"]""",
    re.IGNORECASE,
)

_SAYS_DEPRECATED = (
    r"(?:^|(?<=[.:!] ))(?:The )?"
    r"(?:This (?:function|method|class|property|API)|(?:\w+\.)*NAME(?:\(\))?)"
    r"(?: function| method| class)? (?:is|has been) (?:now )?deprecated\b"
    r"(?! (?:for|when|if|on)\b).*"
)
_SAYS_PARAM_DEPRECATED = re.compile(
    r"\bThis (?:parameter|argument|option|keyword) (?:is|has been) (?:now )?deprecated\b.*"
)


def find_documented(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> list[Deprecation]:
    """List the deprecations that the definition's docstrings and defaults state."""
    found = []
    function = definition if isinstance(definition, FunctionBinding) else None
    templates = find_template_docstrings(linker, definition) if definition.decorators else ()
    for doc in filter(_has_notice, [*collect_docstrings(definition), *dict(templates)]):
        if doc is definition.doc and (message := _find_notice(definition)) is not None:
            found.append(build_deprecation(message, "docstring"))
        for name, entry in parse_param_docs(doc).items():
            # A class's docstring also describes attributes, which are no parameters.
            is_param = not function or function.takes_kwargs or name in function.params
            if is_param and (message := _find_param_notice(entry)) is not None:
                found.append(build_deprecation(message, "docstring")._replace(param=name))
    return [*found, *_find_marked_by_default(function)] if function else found


def _find_marked_by_default(function: FunctionBinding) -> Iterator[Deprecation]:
    """Yield the parameters whose default is a sentinel such as `Deprecated()` or "deprecated"."""
    for arg in function.args:
        if arg.default and "deprecated" in arg.default.lower():
            word = to_snake_case(last_part(callee_text(arg.default))).strip("'\"<>_")
            if re.fullmatch(r"deprecated(_(default|arg\w*|param\w*|value|sentinel))?", word):
                docs = (parse_param_docs(doc).get(arg.name) for doc in collect_docstrings(function))
                text = next((to_plain_text(entry.description) for entry in docs if entry), None)
                notice = build_deprecation(text, "sentinel")._replace(param=arg.name)
                is_notice = notice.replacement or "eprecated" in notice.message
                yield (
                    notice
                    if is_notice
                    else build_deprecation(None, "sentinel")._replace(param=arg.name)
                )


def _has_notice(doc: Docstring) -> bool:
    return "eprecated" in doc.text or "DEPRECATED" in doc.text


def _find_notice(definition: FunctionBinding | ClassBinding) -> str | None:
    doc = inspect.cleandoc(definition.doc.text)
    if directive := _DIRECTIVE.search(doc):
        text = " ".join(directive[1].split())
        # The directive may be about a parameter, although it is not under that parameter's entry.
        subject = re.match(
            r"[\d.]* ?(?:The )?(?:parameter |argument |keyword )?[`*'\"]*(\w+)", text
        )
        params = getattr(definition, "params", {})
        is_about_param = subject and subject[1] in params and subject[1] != definition.name
        return None if _ABOUT_A_USE.match(directive[1]) or is_about_param else text
    if notice := _OPENS_WITH_NOTICE.match(doc):
        return re.split(r"\n\s*(?::\w|Args:)", notice[0])[0]
    pattern = _SAYS_DEPRECATED.replace("NAME", re.escape(definition.name))
    for paragraph in re.split(r"\n\s*\n", doc):
        text = to_plain_text(paragraph) if "deprecated" in paragraph else ""
        if f"{definition.name} " in text or "This " in text or f"{definition.name}(" in text:
            is_entry = any(
                paragraph.strip()[-40:].split()[-3:] == entry.description.split()[-3:]
                for entry in parse_param_docs(definition.doc).values()
            )
            if not is_entry and (notice := re.search(pattern, text)):
                return notice[0]
    return None


def _find_param_notice(entry: ParamDoc) -> str | None:
    description = entry.description
    if notice := _OPENS_WITH_NOTICE.match(description):
        return notice[0]
    if directive := _PARAM_DIRECTIVE.search(description):
        text = " ".join(directive[1].split())
        return None if _ABOUT_A_VALUE.search(re.split(r"\.\s", text)[0]) else text
    notice = _SAYS_PARAM_DEPRECATED.search(" ".join(description.split()))
    return notice[0] if notice else None
