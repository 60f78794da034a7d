"""Reads the version, the planned removal and the replacement that a deprecation states."""

import ast
import re
from collections.abc import Iterable

from sigmart_pipelines.readers.records import Deprecation, DeprecationEvidence
from sigmart_pipelines.readers.source.expressions import keyword_arguments, string_value
from sigmart_pipelines.readers.source.infer.descriptions import to_plain_text
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.syntax.conventions import Meaning, follows
from sigmart_pipelines.readers.syntax.values import dotted_name

NO_MESSAGE = "Deprecated."
_VERSION = (
    r"v?(\d+(?:\.\d+)+(?:[a-z]+\d+)?"
    r"|\d{1,4}(?![\w-]|\.\d| (?:minor|major|release|month|year|version)))"
)
_RELEASE = rf"(?:(?!and\b|or\b|will\b|[Pp]ython\b)[A-Za-z][\w-]*[ =-]+){{0,2}}?[`'\"]*{_VERSION}"
_SINCE = re.compile(
    rf"(?:deprecated,? \(?(?:\w+ )?(?:in|since|from|as of|starting \w+)"
    rf"|\bsince|deprecated:|^As of) {_RELEASE}",
    re.IGNORECASE,
)
_REMOVAL = re.compile(
    r"\b(?:(?:be|for) (?:\w+ )?(?:remov|dropp|delet)\w+|go away|stop working|an error|removal"
    r"|(?<=\. )(?-i:Removed))"
    rf"(?: [a-z]+){{0,3}}? (?:in|from|by|with|after|for|on) {_RELEASE}",
    re.IGNORECASE,
)
_CODE = (
    r"""(?:the |a )?(?:new )?(?:(?:function|method|class|parameter|argument|property) )?"""
    r"""(?::[\w:]+:)?(?:(?P<mark>[`'"]+)~?\.?(?P<quoted>[\w@{].*?)(?P=mark)"""
    r"""|(?P<bare>[@.]?[^\W\d](?:[\w.]*\w)?(?:\((?:[^()]|\([^()]*\))*\)|\[[^][]*\]|\.\w+)*"""
    r"""(?:=\w+)?))"""
)
_REPLACEMENT = re.compile(
    r"(?:(?<!not )(?<!n't )\buse|\bconsider using|\bin favou?r of"
    r"|\b(?:renamed|moved|switch|migrate) (?:\w+ )??to"
    rf"|\b(?:replaced|superseded) (?:by|with)|\bprefer)(?: instead)?:? {_CODE}"
    r"(?P<end>(?: \w+)? instead|\s*$|[.,;] |\.$)?",
    re.IGNORECASE,
)
_TO_BE_USED = re.compile(r"""[,.;] [`'"]*([\w.]+(?:\(\))?)[`'"]* should be used instead""")
_PROSE = {"it", "this", "that", "them", "instead", "of", "is", "a", "an", "the", "with", "either"}


def build_deprecation(message: str | None, evidence: DeprecationEvidence) -> Deprecation:
    """Build the record of a message, with the details that its wording gives."""
    text = " ".join((message or "").split()) or NO_MESSAGE
    since, removal = _SINCE.search(text), _REMOVAL.search(text)
    # The argument of `.. deprecated::` comes first.
    if evidence == "docstring" and (stated := re.match(rf"{_VERSION}(?: |$)", text)):
        since, rest = stated, text[stated.end() :]
        text = f"Deprecated since version {stated[1]}{': ' if rest else '.'}{rest}"
    replacement = _find_replacement(text)
    text = to_plain_text(text) if evidence == "docstring" else text
    return Deprecation(text, evidence, since and since[1], removal and removal[1], replacement)


def _find_replacement(text: str) -> str | None:
    for found in _REPLACEMENT.finditer(text):
        if (quoted := found["quoted"]) and "{" not in quoted:
            return quoted.partition(" <")[0]
        bare = found["bare"] or ""
        looks_like_code = re.search(r"[._(=]|[a-z][A-Z]", bare)
        is_whole = found["end"] is not None and found["end"].count(" ") < 2
        is_named = (found["end"] or "").endswith(
            ("parameter instead", "argument instead", "method instead")
        )
        if bare and bare.lower() not in _PROSE and (looks_like_code or is_whole or is_named):
            return bare
    passive = _TO_BE_USED.search(text)
    return passive[1] if passive else None


def read_call(
    reader: MessageReader, call: ast.Call | None, evidence: DeprecationEvidence
) -> Deprecation:
    """Build the record from the arguments of a decorator or of a call that warns."""
    found = build_deprecation(reader.read_longest(call) if call else None, evidence)
    options = {
        key: reader.read(value)
        or (dotted_name(value) if follows("replacement_option", key) else None)
        for key, value in keyword_arguments(call).items()
        if not isinstance(value, ast.Constant) or not isinstance(value.value, bool)
    }
    texts = filter(None, map(string_value, call.args if call else ()))
    versions = [match[1] for text in texts if (match := re.fullmatch(_VERSION, text))]

    def option(meaning: Meaning) -> str | None:
        return next((text for key, text in options.items() if text and follows(meaning, key)), None)

    replacement = option("replacement_option")
    if replacement and found.message == replacement:
        found = found._replace(message=NO_MESSAGE)
    # A lone version may be that of the removal, which the message then gives too.
    first = next((version for version in versions[:1] if version != found.removal), None)
    return found._replace(
        since=option("since_option") or found.since or first,
        removal=option("removal_option") or found.removal or next(iter(versions[1:]), None),
        replacement=replacement.strip("`") if replacement else found.replacement,
    )


def combine(notices: Iterable[Deprecation]) -> list[Deprecation]:
    """Merge the notices about each subject. The first wins, and later ones fill its gaps."""
    merged: dict[str | None, Deprecation] = {}
    for notice in notices:
        known = merged.get(notice.param, notice)
        merged[notice.param] = known._replace(
            message=notice.message if known.message == NO_MESSAGE else known.message,
            since=known.since or notice.since,
            removal=known.removal or notice.removal,
            replacement=known.replacement or notice.replacement,
        )
    return list(merged.values())
