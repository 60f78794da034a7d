"""The keys of sigmart.toml, with their types and defaults."""

from typing import Annotated, Any

import msgspec

from sigmart_pipelines.config.limits import Limits, PositiveInt
from sigmart_warehouse.core.toml_file import NonBlankText


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class InputEntry(_Table, frozen=True):
    """An item of `inputs` that is written as a table."""

    path: NonBlankText | None = None
    requirement: NonBlankText | None = None
    library: NonBlankText | None = None
    version: NonBlankText | None = None  # never a number, because TOML reads 1.10 as 1.1
    released: Any = None  # a date, or a table of dates by version


class Schedule(_Table, frozen=True):
    """When the Dagster schedule asks the package index for new releases."""

    cron: NonBlankText = "0 6 * * *"
    timezone: NonBlankText = "UTC"


class Sensor(_Table, frozen=True):
    """How the Dagster sensor watches files and folders."""

    interval_seconds: PositiveInt = 15
    settle_seconds: Annotated[int, msgspec.Meta(ge=0)] = 10


class News(_Table, frozen=True):
    """Where the summaries of new releases are posted."""

    webhook: NonBlankText | None = None


class ConfigFile(_Table, frozen=True):
    """The whole file. A list with one item may be written as just that item."""

    inputs: tuple[NonBlankText | InputEntry, ...] | NonBlankText | InputEntry = ()
    exclude: tuple[NonBlankText, ...] | NonBlankText = ()
    workers: PositiveInt | None = None
    scheduler: NonBlankText | None = None
    lake: NonBlankText | None = None
    sql: NonBlankText | None = None
    concepts: NonBlankText | None = None
    schedule: Schedule = Schedule()
    sensor: Sensor = Sensor()
    news: News = News()
    limits: Limits = Limits()
