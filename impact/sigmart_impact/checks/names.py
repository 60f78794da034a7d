"""Checks names that the diff does not list: modules, private methods and members of results."""

from collections.abc import Iterator

from sigmart_impact.checks.subclasses import find_class_pair
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Cause, Site
from sigmart_pipelines.readers.syntax.naming import is_dunder, last_part, parent_of


def check_imported_module(library: Library, site: Site) -> Iterator[Cause]:
    """Find `import a.b` where the new release has only an attribute `b`, which is no module."""
    name, scopes = site.candidates[0].name, library.later.scopes
    if not site.details or name not in library.scopes.is_read or name in scopes.is_read:
        return
    if scopes.resolve(name).kind not in (None, "module"):
        is_source = library.later.snapshot_of(name).source == "source"
        doubt = None if is_source else "the new snapshot may not cover the whole package"
        yield Cause("breaking", "name_removed", name, f"The module {name} is gone.", doubt=doubt)


def check_private_method(library: Library, site: Site) -> Iterator[Cause]:
    """Find the use of a private method that its class no longer has, as in a subclass."""
    full, later = site.candidates[0].name, library.later
    name = last_part(full)
    if not name.startswith("_") or is_dunder(name) or len(site.candidates) > 1:
        return
    pair = find_class_pair(library, parent_of(full))
    if pair and library.scopes.resolve(full).kind == "callable" and not later.member(pair[1], name):
        # The reader does not record the private attributes of instances.
        is_data = library.kinds.get(library.scopes.resolve(full).full_name) == "property"
        is_open = is_data or later.may_have_more(pair[1]) or not site.is_certain
        doubt = "the object may get it in another way" if is_open else None
        yield Cause("breaking", "name_removed", full, f"{full} is gone.", doubt=doubt)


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
