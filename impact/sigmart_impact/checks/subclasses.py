"""Checks a project's subclasses: overridden hooks, class attributes and abstract methods."""

import re
from collections.abc import Iterator

from sigmart_impact.model.binding import CallSignature, Parameter
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Cause, Function, Site
from sigmart_impact.model.units import ProjectClass
from sigmart_impact.model.values import UNKNOWN, Argument, Arguments, Symbol
from sigmart_pipelines.readers.source.parse.parameters import parse_args
from sigmart_pipelines.readers.syntax.naming import is_dunder, last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

# Decorators that leave a method's parameters as they are written.
_PLAIN_DECORATORS = {"classmethod", "staticmethod", "override", "final", "abstractmethod"}


def find_class_pair(library: Library, name: str) -> tuple[str, str] | None:
    """Resolve a class in both releases. None if it is gone, which is reported where it is named."""
    old, new = (side.scopes.resolve(name) for side in (library, library.later))
    return (old.full_name, new.full_name) if old.kind == new.kind == "class" else None


def check_abstract_methods(library: Library, site: Site) -> Iterator[Cause]:
    """Find the newly abstract methods that a subclass does not implement."""
    cls, later, base = site.cls, library.later, site.candidates[0].name
    pair = find_class_pair(library, base)
    if not (isinstance(cls, ProjectClass) and pair) or (
        cls.has_subclass and not cls.is_instantiated
    ):
        return
    if not all(isinstance(ancestor, ProjectClass | Symbol) for ancestor in cls.mro):
        return  # a base from another package may implement it
    old, new = pair
    members = {
        name for owner in later.scopes.mro[new] for name in later.scopes.of_class.get(owner, ())
    }
    for name in sorted(members):
        was, now = library.member(old, name), later.member(new, name)
        if not now or now.full_name not in later.abstract or _is_implemented(later, cls, name):
            continue
        if not (was and was.full_name in library.abstract):
            message = f"{base}.{name} is now abstract, and this class does not implement it."
            doubt = (
                None if cls.is_instantiated else "the scanned code does not instantiate the class"
            )
            yield Cause("breaking", "newly_abstract", f"{base}.{name}", message, doubt=doubt)


def _is_implemented(later: Library, cls: ProjectClass, name: str) -> bool:
    for ancestor in cls.mro:
        if isinstance(ancestor, ProjectClass) and ancestor.attributes[name].writes:
            return True
        if isinstance(ancestor, Symbol):
            member = later.member(later.scopes.resolve(ancestor.name).full_name, name)
            if member and member.full_name not in later.abstract:
                return True
    return False


def check_member(library: Library, site: Site) -> Iterator[Cause]:
    """Check a method or attribute that a subclass overrides."""
    full = site.candidates[0].name
    base, _, name = full.rpartition(".")
    if is_dunder(name) or not (pair := find_class_pair(library, base)):
        return
    if library.later.member(pair[1], name):
        if isinstance(site.node, Function):
            yield from _check_override(library, full, pair, site.node)
        return
    effect = "calls this override" if isinstance(site.node, Function) else "reads this value"
    message, doubt = f"{full} is gone, so the library no longer {effect}.", None
    if library.later.may_have_more(pair[1]):
        doubt = "a base class from another package may use it"
    elif name in library.later.loose_attributes:
        doubt = "the new release still sets an attribute of this name from outside its class"
    yield Cause("silent", "name_removed", full, message, doubt=doubt)


def _check_override(
    library: Library, full: str, pair: tuple[str, str], override: Function
) -> Iterator[Cause]:
    decorators = {last_part(dotted_name(node) or "") for node in override.decorator_list}
    if not decorators <= _PLAIN_DECORATORS:
        return
    own = _read_signature(override, skips_first="staticmethod" not in decorators)
    old, new = (
        _library_calls(side, cls, override.name)
        for side, cls in zip((library, library.later), pair, strict=True)
    )
    if any(own.bind(call) is None for call in old):
        return  # it did not fit the old release either, so the library does not call it like that
    if refused := [call for call in new if own.bind(call) is None]:
        call = refused[0]
        passed = [f"{len(call.positional)} by position"] * bool(call.positional)
        described = ", ".join([*passed, *(f"{keyword}=" for keyword in call.keywords)])
        message = (
            f"{full} is now called with other arguments ({described or 'none'}), which this "
            "override does not accept."
        )
        param = next((keyword for keyword in call.keywords if keyword not in own.keywords), None)
        doubt = None if refused == new else "the library calls it like that only in some cases"
        yield Cause("breaking", "override_mismatch", full, message, param, doubt=doubt)


def _library_calls(library: Library, cls: str, name: str) -> list[Arguments]:
    """List how the library calls a method. If no call is seen, give what every call must pass."""
    member, anything = library.member(cls, name), Argument(UNKNOWN)
    if not member or library.kinds.get(member.full_name) in (None, "property"):
        return []
    calls = [
        Arguments(
            [anything] * len(re.findall(r"\b_\b", text)),
            dict.fromkeys(re.findall(r"(\w+)=", text), anything),
        )
        for text in library.own_calls(member.full_name)
    ]
    public_name = library.api_name(f"{library.preferred(cls)}.{name}", member.full_name)
    signatures = list(library.signatures(public_name).values()) if public_name else []
    if calls or len(signatures) != 1:
        return calls
    [signature] = signatures
    required = [param for param in signature.positional if param in signature.required]
    keywords = sorted(filter(None, signature.required.difference(required)))
    has_more = len(required) + len(keywords) < len(library.params(public_name or ""))
    return [
        Arguments(
            [anything] * len(required), dict.fromkeys(keywords, anything), more_keywords=has_more
        )
    ]


def _read_signature(function: Function, *, skips_first: bool) -> CallSignature:
    parameters = [
        Parameter(arg.name, arg.kind, arg.default is None and not arg.kind.startswith("var_"))
        for arg in parse_args(function.args)
    ]
    has_receiver = skips_first and bool(function.args.posonlyargs or function.args.args)
    return CallSignature(parameters[has_receiver:])
