"""Finds class attributes that have the same value for every instance."""

import re

from sigmart_pipelines.readers.source.model import Assignment, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker


def find_class_constant(linker: Linker, class_: ClassBinding, name: str) -> Assignment | None:
    """Find the assignment behind `self.NAME`. None if it is overridden or reassigned anywhere."""
    found = linker.resolve_member(class_, name)
    if not isinstance(found, Assignment) or not found.value or found.scope is found.outline:
        return None
    family = [class_, *linker.find_subclasses(class_)]
    if any(linker.resolve_member(relative, name) is not found for relative in family):
        return None
    assigns = re.compile(rf"\.{name}\b(?:, *[\w.]+)* *(?::[^=\n]+)?[-+*/|]?=[^=]")
    for base in {
        base
        for relative in family
        for base in linker.mro(relative)
        if isinstance(base, ClassBinding)
    }:
        if any(patch.name.endswith(f".{name}") for patch in base.outline.patches):
            return None
        for method in (binding for known in base.bindings.values() for binding in known):
            text = method.body.text if isinstance(method, FunctionBinding) else ""
            if name in text and assigns.search(text):
                return None
        # A dataclass field, or an attribute that `setattr` may set, can differ between instances.
        is_field = found.annotation and not re.search("ClassVar|Final", found.annotation)
        if not name.isupper() and (is_field or _sets_by_name(base)):
            return None
    return found


def _sets_by_name(class_: ClassBinding) -> bool:
    methods = (
        binding
        for known in class_.bindings.values()
        for binding in known
        if isinstance(binding, FunctionBinding)
    )
    return any(
        "setattr(" in method.body.text or "__dict__" in method.body.text for method in methods
    )
