"""Checks the keywords that a callable takes through `**kwargs`, in either release."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.impact.checks.causes import Cause
from sigmart_pipelines.impact.model.library import Library
from sigmart_pipelines.impact.model.sites import Site
from sigmart_pipelines.readers.syntax.naming import library_of


def check_keywords(library: Library, site: Site) -> Iterator[Cause]:
    """Find the keywords that the old release used and the new one rejects or ignores."""
    [candidate, *others] = site.candidates
    later, name = library.later, candidate.public_name
    if others or not (name and later.params(name)) or "TypeError" in site.guards:
        return
    old, new = library.keyword_use(name), later.keyword_use(name)
    signatures = later.signatures(name).values()
    if not any(signature.takes_any_keyword for signature in signatures):
        return  # the diff reports it
    for passed in candidate.passed:
        keyword = passed.keyword
        if passed.passed_by != "keyword" or keyword is None or keyword in new.keywords:
            continue
        if any(keyword in signature.keywords for signature in signatures):
            continue
        was_used = not passed.is_extra or keyword in old.keywords
        change = "keyword_removed" if passed.is_extra else "param_removed"
        message = f"{name} no longer takes {keyword}."
        if new.others == "rejected" and (was_used or old.others != "rejected"):
            yield Cause("breaking", change, name, message, keyword)
        elif new.others == "ignored" and was_used:
            message = f"{name} now ignores {keyword}."
            yield Cause("silent", change, name, message, keyword)
        elif passed.is_extra and _is_forgotten(library, name, keyword):
            doubt = "**kwargs may accept it, but the new code no longer mentions it"
            yield Cause("breaking", change, name, message, keyword, doubt=doubt)


def _is_forgotten(library: Library, name: str, keyword: str) -> bool:
    """Check whether the old release's code takes a keyword, and the new one's never names it."""
    code, later = library.code, library.later
    if not code.takes_keyword(keyword, library.modules_behind(name)):
        return False
    if later.code.takes_keyword(keyword, later.modules_behind(name)) is not False:
        return False
    definitions = filter(None, map(code.definition, library.definitions_behind(name)))
    if any(_reads_key(node, keyword) for parent in definitions for node in ast.walk(parent)):
        return True
    # Otherwise it was forwarded, and may now go to a callable in any other module.
    return later.code.takes_keyword(keyword, later.code.readable_modules(library_of(name))) is False


def _reads_key(node: ast.AST, keyword: str) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name(), "pop" | "get"), [ast.Constant(key), *_]):
            return key == keyword
        case ast.Compare(ast.Constant(key), [ast.In()], [ast.Name()]):
            return key == keyword
    return False
