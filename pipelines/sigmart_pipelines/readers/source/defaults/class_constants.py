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
    if any(linker.member(each, name) is not found for each in family):
        return None
    assigns = re.compile(rf"\.{name}\b(?:, *[\w.]+)* *(?::[^=\n]+)?[-+*/|]?=[^=]")
    for base in {base for each in family for base in linker.mro(each) if isinstance(base, Class)}:
        if any(each.name.endswith(f".{name}") for each in base.outline.patches):
            return None
        for method in (each for known in base.bindings.values() for each in known):
            text = method.body.text if isinstance(method, Function) else ""
            if name in text and assigns.search(text):
                return None
        # A field's default, or one that a constructor may set by its name, is no constant.
        is_field = found.annotation and not re.search("ClassVar|Final", found.annotation)
        if not name.isupper() and (is_field or _sets_by_name(base)):
            return None
    return found


def _sets_by_name(class_: Class) -> bool:
    methods = (e for known in class_.bindings.values() for e in known if isinstance(e, Function))
    return any("setattr(" in e.body.text or "__dict__" in e.body.text for e in methods)
