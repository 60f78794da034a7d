"""`sigmart.dagster_definitions`"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    import dagster as dg


def dagster_definitions(
    home: StrPath | None = None,
    config: StrPath | None = None,
    key_prefix: str | Sequence[str] = "sigmart",
) -> "dg.Definitions":
    """Return sigmart's assets, checks, jobs, schedule and sensor, to merge into your own project.

    `config` is the path of sigmart.toml. Every key and name starts with `key_prefix`, and no
    executor is set.
    """
    from sigmart.workflows.code_location import build_definitions
    from sigmart_pipelines.defs.naming import Names

    prefix = tuple(key_prefix.split("/") if isinstance(key_prefix, str) else key_prefix)
    if not prefix or not all(re.fullmatch(r"\w+", part, re.ASCII) for part in prefix):
        cause = f"{key_prefix!r} cannot be part of a Dagster name"
        raise SigmartError("key_prefix", cause, "Use letters, digits and underscores.")
    path = None if config is None else str(Path(config).expanduser().resolve())
    return build_definitions(Names(prefix, standalone=False), Home.locate(home), path)
