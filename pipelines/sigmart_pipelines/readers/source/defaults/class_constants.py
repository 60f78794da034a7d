"""Finds the class attribute that `self.NAME` or `cls.NAME` means for every instance."""

import re

from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Assignment, Class, Function


def class_constant(linker: Linker, class_: Class, name: str) -> Assignment | None:
    """None if a subclass overrides it, or some code assigns it."""
    found = linker.member(class_, name)
    if not isinstance(found, Assignment) or not found.value or found.scope is found.outline:
        return None
    family = [class_, *linker.subclasses(class_)]
    if any(linker.member(relative, name) is not found for relative in family):
        return None
    assigns = re.compile(rf"\.{name}\b(?:, *[\w.]+)* *(?::[^=\n]+)?[-+*/|]?=[^=]")
    for base in {
        base for relative in family for base in linker.mro(relative) if isinstance(base, Class)
    }:
        if any(patch.name.endswith(f".{name}") for patch in base.outline.patches):
            return None
        for method in (binding for known in base.bindings.values() for binding in known):
            text = method.body.text if isinstance(method, Function) else ""
            if name in text and assigns.search(text):
                return None
        # A field's default, or one that a constructor may set by its name, is no constant.
        is_field = found.annotation and not re.search("ClassVar|Final", found.annotation)
        if not name.isupper() and (is_field or _sets_by_name(base)):
            return None
    return found


def _sets_by_name(class_: Class) -> bool:
    methods = (
        binding
        for known in class_.bindings.values()
        for binding in known
        if isinstance(binding, Function)
    )
    return any(
        "setattr(" in method.body.text or "__dict__" in method.body.text for method in methods
    )
