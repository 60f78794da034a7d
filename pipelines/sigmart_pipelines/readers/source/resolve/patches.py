"""Adds the attributes that a class gets after its body has run."""

from dataclasses import replace

from sigmart_pipelines.readers.source.expressions import parse_call
from sigmart_pipelines.readers.source.model import Assignment, Certainty, ClassBinding
from sigmart_pipelines.readers.source.resolve.assigned_callables import resolve_callable
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name


def add_delegated_members(linker: Linker, class_: ClassBinding) -> None:
    """Bind the members that a decorator such as `@delegate(["a", "b"], Other)` copies."""
    for call in filter(None, map(parse_call, class_.decorators)):
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        paths = [path for path in map(dotted_name, arguments) if path]
        providers = [
            path for path in paths if isinstance(linker.resolve_at(class_, path), ClassBinding)
        ]
        provider = linker.resolve_at(class_, providers[0]) if len(providers) == 1 else None
        if provider is None or provider in linker.mro(class_):
            continue
        listed = [
            linker.exports.evaluate_strings(class_.scope, argument).known for argument in arguments
        ]
        for name in sorted(frozenset().union(*listed) - class_.bindings.keys()):
            if name.isidentifier() and linker.resolve_member(provider, name):
                value = f"{providers[0]}.{name}"
                alias = Assignment(name, class_.line, class_.scope, Certainty.UNCONDITIONAL, value)
                _add_member(linker, class_, alias)


def apply_patches(linker: Linker) -> None:
    """Bind the members that module-level assignments such as `Frame.plot = plot` add."""
    for module in linker.recorded:
        for patch in module.patches:
            holder, _, name = patch.name.rpartition(".")
            class_ = linker.resolve_at(patch, holder)
            if not isinstance(class_, ClassBinding):
                continue
            # Another module's patch may never run, so it adds names but replaces none.
            replaces = class_.outline is module and patch.certainty is Certainty.UNCONDITIONAL
            if name not in class_.bindings or (replaces and resolve_callable(linker, patch, 1)):
                # The patch keeps its module as its scope, because its value is resolved there.
                added = replace(patch, name=name, certainty=Certainty.UNCONDITIONAL)
                _add_member(linker, class_, added)


def _add_member(linker: Linker, class_: ClassBinding, member: Assignment) -> None:
    class_.bindings[member.name] = [member]
    linker.modules[class_.outline.full_name].is_changed = True
