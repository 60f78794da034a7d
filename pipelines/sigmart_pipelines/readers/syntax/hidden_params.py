"""Handles parameters named `__x`, the older convention for positional-only parameters."""

from sigmart_pipelines.readers.records import Param
from sigmart_pipelines.readers.syntax.naming import last_part


def apply_private_names(params: list[Param], owner: str | None) -> list[Param]:
    """Make leading `__x` parameters positional-only, and mangle such names in the class `owner`."""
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
