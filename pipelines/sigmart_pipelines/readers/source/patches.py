"""Attributes that a class gets after its body has run."""

from dataclasses import replace

from sigmart_pipelines.readers.source.assigned import callable_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Assignment, Class, Standing, call_in
from sigmart_pipelines.readers.syntax.values import dotted_name


def add_delegated(linker: Linker, class_: Class) -> None:
    """`@borrow(["a", "b"], Other)`: a decorator that is given a class and names of its members."""
    for call in filter(None, map(call_in, class_.decorators)):
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        paths = [path for path in map(dotted_name, given) if path]
        lenders = [path for path in paths if isinstance(linker.resolve_at(class_, path), Class)]
        lender = linker.resolve_at(class_, lenders[0]) if len(lenders) == 1 else None
        if lender is None or lender in linker.mro(class_):
            continue
        listed = [linker.exports.strings(class_.scope, argument).known for argument in given]
        for name in sorted(frozenset().union(*listed) - class_.bindings.keys()):
            if name.isidentifier() and linker.member(lender, name):
                value = f"{lenders[0]}.{name}"
                alias = Assignment(name, class_.line, class_.scope, Standing.FIRM, value)
                class_.bindings[name] = [alias]


def apply_patches(linker: Linker) -> None:
    """`Frame.plot = plot` at module level."""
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
