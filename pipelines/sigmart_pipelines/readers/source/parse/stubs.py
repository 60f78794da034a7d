"""Merges a stub into the outline of its source file.

The source is what runs, so its parameters and defaults take priority. The stub adds annotations,
overloads, and the names that the source binds dynamically.
"""

from sigmart_pipelines.readers.source.model import (
    Certainty,
    ClassBinding,
    FunctionBinding,
    Outline,
    Scope,
)
from sigmart_pipelines.readers.source.parse.compiled import complete_stub
from sigmart_pipelines.readers.source.parse.outline import is_overload


def merge(source: Outline, stub: Outline) -> None:
    """Add the stub's information to the source's outline."""
    _merge_scope(source, stub)
    source.is_listed_in_stub = stub.is_read and "__getattr__" not in stub.bindings
    for star in stub.stars:
        star.certainty = Certainty.STUB
    source.stars += stub.stars
    source.functions += stub.functions
    source.diagnostics += stub.diagnostics
    source.all_edits += [("+", names) for sign, names in stub.all_edits if sign != "-"]


def _merge_scope(source: Scope, stub: Scope) -> None:
    for name, stated in stub.bindings.items():
        written, typed = source.bindings.get(name, [None])[-1], stated[-1]
        if (
            isinstance(typed, FunctionBinding | ClassBinding)
            and "type_check_only" in typed.decorators
            # A private class is no public name anyway, and its subclasses need its members.
            and not (isinstance(typed, ClassBinding) and name.startswith("_"))
        ):
            source.deleted.update(() if written else [name])
        if isinstance(written, ClassBinding) and isinstance(typed, ClassBinding):
            _merge_scope(written, typed)
        elif isinstance(written, FunctionBinding) and isinstance(typed, FunctionBinding):
            if written.has_external_doc:  # a stub is more exact than a docstring's first line
                complete_stub(typed, [written], written.outline.file)
                source.bindings[name] = stated
            else:
                _merge_function(written, typed)
        elif name != "__getattr__" or isinstance(stub, ClassBinding):
            typed.certainty = Certainty.STUB
            source.bindings.setdefault(name, []).append(typed)


def _merge_function(written: FunctionBinding, typed: FunctionBinding) -> None:
    if is_overload(typed):
        if not written.earlier and not is_overload(written):
            written.earlier = (*typed.earlier, typed)
        return
    annotations = {arg.name: arg.annotation for arg in typed.args}
    written.args = [
        arg._replace(annotation=arg.annotation or annotations.get(arg.name)) for arg in written.args
    ]
    if not typed.earlier:
        written.returns = written.returns or typed.returns
