"""Checks the values that a call passes, and the class of the value that it returns."""

import ast
from collections.abc import Iterator
from typing import Any

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Cause, Site
from sigmart_impact.model.source_code import compares, quotes
from sigmart_pipelines.readers.syntax.annotations import split_union
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name, parse_expression

_MAX_LISTED = 8
_QUOTED_WORD = r"""["'](\w+)["']"""
Rows = list[dict[str, Any]]


def check_result(library: Library, site: Site) -> Iterator[Cause]:
    """Check a member of a result for which the new release declares another class."""
    full, later = site.candidates[0].name, library.later
    owner, name = parent_of(full), last_part(full)
    for cls in site.details:
        if cls not in later.scopes.mro or later.member(cls, name) or later.may_have_more(cls):
            return
    same = later.scopes.resolve(owner).full_name
    if same in site.details or not later.member(same, name):
        return  # the member itself was removed, which the diff reports
    new = " | ".join(map(later.preferred, site.details))
    is_widened = any(cls in later.scopes.mro[same] for cls in site.details)
    message = f"This value was a {owner} and is now a {new}, which has no {name}."
    if not is_widened:  # otherwise the same object is probably just declared by its base class
        yield Cause("breaking", "return_changed", full, message, old=owner, new=new)


def check_arguments(library: Library, site: Site) -> Iterator[Cause]:
    """Find the constants that a call passes and the new release no longer accepts."""
    [candidate, *others] = site.candidates
    if others or not (name := candidate.public_name):
        return
    for passed in candidate.passed:
        if not (passed.param and isinstance(passed.value, ast.Constant)) or passed.is_extra:
            continue
        old, new = (side.params(name, passed.param) for side in (library, library.later))
        value = default_from_node(passed.value).value
        if not (old and new and value) or passed.value.value is None:
            continue
        subject = f"{name}: {passed.param} no longer accepts"
        if (choices := lost_choices(old, new, value)) is not None:
            listed = ", ".join(choices[:_MAX_LISTED]) + ", ..." * (len(choices) > _MAX_LISTED)
            is_documented = all(row["choices_evidence"] == "docstring" for row in new)
            doubt = "only the docstring lists the values" if is_documented else None
            if doubt is None and not all(row["choices"] for row in old):
                doubt = "the values that the old release accepts are unknown"
            message = f"{subject} {value}. It takes {listed}."
            yield Cause(
                "breaking", "choice_removed", name, message, passed.param, value, doubt=doubt
            )
        elif isinstance(text := passed.value.value, str) and _is_forgotten(
            library, name, old, new, text
        ):
            doubt = "the old release handles this value, and the new one never mentions it"
            yield Cause(
                "breaking",
                "choice_removed",
                name,
                f"{subject} {value}.",
                passed.param,
                value,
                doubt=doubt,
            )
        elif isinstance(passed.value.value, str) and _became_classes_only(library, old, new):
            annotation = new[-1]["annotation"]
            message = f"{subject} a string. It takes {annotation}."
            doubt = "only the annotation says so"
            yield Cause(
                "breaking", "type_refused", name, message, passed.param, "str", annotation, doubt
            )


def lost_choices(old: Rows, new: Rows, value: str) -> list[str] | None:
    """Return the new release's choices, if they exclude a value that the old one may accept."""
    if not all(row["choices"] for row in new):
        return None
    choices = list(dict.fromkeys(choice for row in new for choice in row["choices"]))
    if value in choices:
        return None
    if all(row["choices"] for row in old):
        return choices if any(value in row["choices"] for row in old) else None
    # Without the old choices, a value that is merely undocumented now is no evidence.
    return choices if all(row["choices_enforced"] for row in new) else None


def _is_forgotten(library: Library, name: str, old: Rows, new: Rows, text: str) -> bool:
    """Check for an option, such as "auto", that only the old release's code and docstring know."""
    was, now = old[-1], new[-1]
    if not text.isidentifier() or now["choices"] or quotes(now["description"], text):
        return False
    later, code = library.later, library.later.code
    old_count = library.code.count_matches(_QUOTED_WORD, was["full_name"])[text]
    if code.count_matches(_QUOTED_WORD, now["full_name"])[text] >= max(old_count, 1):
        return False
    is_option = quotes(was["description"], text) or repr(text) in (was["choices"] or ())
    if not (is_option or (old_count and compares(library.code.definition(was["full_name"]), text))):
        return False
    if code.has_string(text, later.modules_behind(name)) is not False:
        return False
    if not library.code.has_string(text, library.modules_behind(name)):
        return False
    return code.has_string(text, code.readable_modules(library_of(name))) is False


def _became_classes_only(library: Library, old: Rows, new: Rows) -> bool:
    if {row["annotation"] for row in old} == {row["annotation"] for row in new}:
        return False
    return all(_is_classes_only(library.later, row) for row in new) and not all(
        _is_classes_only(library, row) for row in old
    )


def _is_classes_only(library: Library, row: dict[str, Any]) -> bool:
    """Check whether an annotation names only classes of the library that no string belongs to."""
    annotation = parse_expression(row["annotation"] or "")
    members = split_union(annotation) if annotation else []
    types = [member for member in members if not isinstance(member, ast.Constant)]
    for node in types:
        name = dotted_name(node.value if isinstance(node, ast.Subscript) else node)
        mro = library.scopes.mro.get(library.scopes.resolve(f"{row['module']}.{name}").full_name)
        if not mro or any(base.endswith((".str", "Enum", ".Protocol", ".Any")) for base in mro):
            return False
    return bool(types)
