"""Groups a catalog's signatures into modules and classes."""

from collections.abc import Iterable

from sigmart_pipelines.readers.catalog.shapes import Listing
from sigmart_pipelines.readers.records import Class, Diagnostic, Module, Signature
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of

_UNKNOWN_BASE = "typing.Any"


def group_into_modules(
    signatures: list[Signature], notes: Iterable[Diagnostic], listing: Listing
) -> list[Module]:
    """Build the module records that hold the signatures, their classes and the diagnostics."""
    shown = {parent_of(signature.full_name) for signature in signatures if _is_method(signature)}
    classes = listing.classes | {name for name in shown if "." in name}
    modules: dict[str, Module] = {}

    def module_of(full_name: str) -> Module:
        scope = parent_of(full_name)
        while scope in classes:
            scope = parent_of(scope)
        return modules.setdefault(scope, Module(scope, is_read=None))

    def owner_of(full_name: str) -> str | None:
        return parent_of(full_name) if parent_of(full_name) in classes else None

    listed = {signature.full_name for signature in signatures}
    for name in sorted(classes):
        # Without a signature of its own, a class may have inherited its constructor.
        mro = [name] if name in listed else [name, _UNKNOWN_BASE]
        module_of(name).classes.append(Class(name, last_part(name), owner_of(name), [], mro))
    for number, signature in enumerate(signatures):
        placed = _assign_owner(
            signature, owner_of(signature.full_name), signature.full_name in classes
        )
        if placed.owner and placed.full_name in listing.properties:
            placed = placed._replace(kind="property", role="getter")
        module_of(signature.full_name).signatures.append(placed)
        signatures[number] = placed  # frees the one that it was copied from
    for note in notes:
        module_of(str(note.name)).diagnostics.append(note)
    for (package, _), link in {(p, link.name): link for p, link in listing.exports}.items():
        modules.setdefault(package, Module(package, is_read=None)).cross_refs.append(link)
    return list(modules.values())


def _is_method(signature: Signature) -> bool:
    """Return whether it is a method. A `self` parameter counts only in a capitalized scope."""
    scope = last_part(parent_of(signature.full_name)).lstrip("_")
    return signature.name == "__init__" or (_takes(signature, "self") and scope[:1].isupper())


def _takes(signature: Signature, receiver: str) -> bool:
    return bool(signature.params) and signature.params[0].name == receiver


def _assign_owner(signature: Signature, owner: str | None, is_class: bool) -> Signature:
    if is_class:
        return signature._replace(owner=owner, kind="class")
    if owner and (_takes(signature, "self") or _takes(signature, "cls")):
        first, *rest = signature.params
        receiver = first._replace(has_default=False, default=None, is_receiver=True)
        signature = signature._replace(
            kind="method" if first.name == "self" else "classmethod", params=[receiver, *rest]
        )
    return signature._replace(owner=owner)
