"""Merges a stub into the outline of its source.

The source says what runs, so its parameters and defaults stand. The stub adds annotations,
overloads, and the names that the source binds in ways that cannot be followed.
"""

from sigmart_pipelines.readers.source.model import Class, Function, Outline, Scope, Standing
from sigmart_pipelines.readers.source.outline import is_overload


def merge(source: Outline, stub: Outline) -> None:
    _merge_scope(source, stub)
    source.is_declared = stub.is_read and "__getattr__" not in stub.bindings
    for star in stub.stars:
        star.standing = Standing.STUB
    source.stars += stub.stars
    source.diagnostics += stub.diagnostics
    source.all_edits += [("+", names) for sign, names in stub.all_edits if sign != "-"]


def _merge_scope(source: Scope, stub: Scope) -> None:
    for name, stated in stub.bindings.items():
        written, typed = source.bindings.get(name, [None])[-1], stated[-1]
        if isinstance(typed, Function | Class) and "type_check_only" in typed.decorators:
            source.deleted.update(() if written else [name])
        if isinstance(written, Class) and isinstance(typed, Class):
            _merge_scope(written, typed)
        elif isinstance(written, Function) and isinstance(typed, Function):
            if written.stated_doc:  # a stub is more exact than a docstring's first line
                for variant in (*typed.earlier, typed):
                    variant.stated_doc = written.stated_doc
                source.bindings[name] = stated
            else:
                _merge_function(written, typed)
        elif name != "__getattr__" or isinstance(stub, Class):
            typed.standing = Standing.STUB
            source.bindings.setdefault(name, []).append(typed)


def _merge_function(written: Function, typed: Function) -> None:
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
