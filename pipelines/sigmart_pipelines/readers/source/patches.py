"""Attributes that module-level statements set on a class afterwards: `Frame.plot = plot`."""

from dataclasses import replace

from sigmart_pipelines.readers.source.assigned import callable_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Assignment, Class, Standing


def apply_patches(linker: Linker) -> None:
    for module in linker.modules.values():
        for patch in module.patches:
            holder, _, name = patch.name.rpartition(".")
            class_ = linker.resolve_at(patch, holder)
            if not isinstance(class_, Class):
                continue
            # Another module's patch may never run, so it adds names but replaces none.
            replaces = class_.outline is module and patch.standing is Standing.FIRM
            if name not in class_.bindings or (replaces and callable_of(linker, patch, 1)):
                # It keeps the module as its scope, where the names in its value are bound.
                added: Assignment = replace(patch, name=name, standing=Standing.FIRM)
                class_.bindings[name] = [added]
