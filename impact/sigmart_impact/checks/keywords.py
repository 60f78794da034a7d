"""Checks the keywords that a callable takes through `**kwargs`, in either release."""

import ast
from collections.abc import Iterator

from sigmart_impact.model.binding import BoundArgument
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Cause, Site
from sigmart_impact.model.source_code import Function
from sigmart_pipelines.readers.syntax.naming import library_of

_MAY_REFUSE = (
    r"if (\w+)(?: is not None)?:(?:\s|#.*\n)+raise",
    r"""\.(?:pop|get)\(\s*["'](\w+)""",
    r"""if ["'](\w+)["'] in""",
)


def check_keywords(library: Library, site: Site) -> Iterator[Cause]:
    """Find the keywords that the old release used and the new one rejects or ignores."""
    [candidate, *others] = site.candidates
    later, name = library.later, candidate.public_name
    if others or not (name and later.params(name)) or "TypeError" in site.guards:
        return
    old, new = library.keyword_use(name), later.keyword_use(name)
    signatures = later.signatures(name).values()
    is_open = any(signature.takes_any_keyword for signature in signatures)
    for passed in candidate.passed:
        keyword = passed.keyword
        if keyword and passed.passed_by == "keyword" and _is_newly_refused(library, name, passed):
            change = "keyword_removed" if passed.is_extra else "param_removed"
            doubt = None if isinstance(passed.value, ast.Constant) else "its value may be None"
            message = f"{name} now raises an error for {keyword}."
            yield Cause("breaking", change, name, message, keyword, doubt=doubt)
            continue
        if not is_open:
            continue  # the diff reports it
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


def _is_newly_refused(library: Library, name: str, passed: BoundArgument) -> bool:
    """Check for a keyword that the new release still takes, but only to raise an error."""
    if isinstance(passed.value, ast.Constant) and not passed.value.value:
        return False
    keyword, rows = passed.keyword or "", library.later.params(name)
    code, full_name = library.later.code, rows[-1]["full_name"]
    if not any(code.count_matches(pattern, full_name)[keyword] for pattern in _MAY_REFUSE):
        return False
    return keyword in _refused(library.later, name) and _accepted_before(library, name, keyword)


def _accepted_before(library: Library, name: str, keyword: str) -> bool:
    is_readable = library.code.definition(library.params(name)[-1]["full_name"]) is not None
    return is_readable and keyword not in _refused(library, name)


def _refused(library: Library, name: str) -> set[str]:
    """List the keywords in a body's unconditional `if keyword is not None: raise`."""
    function = library.code.definition(library.params(name)[-1]["full_name"])
    if not isinstance(function, Function) or not any(map(_only_raises, function.body)):
        return set()
    holders = {row["param"]: row["param"] for row in library.params(name) if row["value"] == "None"}
    refused = set()
    for statement in function.body:
        match statement:
            case ast.If(
                ast.Compare(tested, [ast.IsNot()], [ast.Constant(None)]) | tested, [ast.Raise()]
            ):
                refused.add(_keyword_in(tested, holders))
            case ast.Assign([ast.Name(local)], value):
                holders[local] = _keyword_in(value, holders)
            case _ if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                break
            case _:
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        holders.pop(node.id, None)
    return refused - {""}


def _only_raises(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and isinstance(statement.body[0], ast.Raise)


def _keyword_in(node: ast.expr, holders: dict[str, str]) -> str:
    match node:
        case ast.Name(local):
            return holders.get(local, "")
        case ast.Call(ast.Attribute(ast.Name(), "pop" | "get"), [ast.Constant(str(key)), *_]):
            return key
        case ast.Compare(ast.Constant(str(key)), [ast.In()], [ast.Name()]):
            return key
    return ""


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
    return isinstance(node, ast.expr) and _keyword_in(node, {}) == keyword
