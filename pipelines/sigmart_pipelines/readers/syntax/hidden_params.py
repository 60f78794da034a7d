"""Parameters called `__x`: the older way to write positional-only."""

from sigmart_pipelines.readers.records import Param
from sigmart_pipelines.readers.syntax.naming import last_part


def with_hidden_names(params: list[Param], owner: str | None) -> list[Param]:
    """In a class, which `owner` names, Python also renames them."""
    for position, param in enumerate(params):
        name = param.name or ""
        if name.startswith("__") and not name.endswith("__"):
            if owner:
                name = f"_{last_part(owner).lstrip('_')}{name}"
            is_leading = all(
                previous.is_receiver or previous.kind == "positional_only"
                for previous in params[:position]
            )
            is_only = is_leading and param.kind == "positional_or_keyword"
            params[position] = param._replace(
                name=name, kind="positional_only" if is_only else param.kind
            )
    return params
