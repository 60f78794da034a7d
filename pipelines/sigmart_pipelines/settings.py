"""Standing settings, from sigmart.toml."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from sigmart_pipelines.cron import cron_fault
from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.specs import input_spec
from sigmart_pipelines.toml_tables import Section, did_you_mean
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home
from sigmart_warehouse.manifest import InputSpec
from sigmart_warehouse.versions import version_key

FILE_NAME = "sigmart.toml"
TEMPLATE = Path(__file__).with_name("sigmart.template.toml")
WEBHOOK_VARIABLE = "SIGMART_WEBHOOK"

KEYS = {
    "": ("inputs", "exclude", "workers", "scheduler", "lake"),
    "schedule": ("cron", "timezone"),
    "sensor": ("interval_seconds", "settle_seconds"),
    "news": ("webhook",),
    "limits": tuple(each.name for each in fields(Limits)),
}
_INPUT_KEYS = ("path", "requirement", "library", "version")


@dataclass(frozen=True)
class Settings:
    path: Path | None = None
    inputs: tuple[InputSpec, ...] = ()
    exclude: tuple[str, ...] = ()  # module patterns that diffs and audits leave out
    workers: int | None = None  # all cores
    scheduler: str | None = None  # address of a Dask scheduler
    lake: str | None = None  # s3://bucket/prefix; otherwise the lake is in the home
    cron: str = "0 6 * * *"
    timezone: str = "UTC"
    interval_seconds: int = 30  # between two looks of the sensor
    settle_seconds: int = 10  # for which an input must stay the same before the sensor loads it
    webhook: str | None = field(default=None, repr=False)
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def find(cls, home: Home) -> "Settings":
        """From $SIGMART_CONFIG, else the working folder's file, else the home's."""
        if named := os.environ.get("SIGMART_CONFIG"):
            return cls.read(Path(named).expanduser())
        for folder in (Path.cwd(), home.root):
            if os.path.isfile(folder / FILE_NAME):
                return cls.read(folder / FILE_NAME)
        return cls(webhook=_webhook(Section(Path(FILE_NAME), "news", {})))

    @classmethod
    def read(cls, path: Path) -> "Settings":
        top = Section.read(path.resolve())
        sections = top.split(KEYS)
        sensor, limits = sections["sensor"], sections["limits"]
        given: dict[str, Any] = {
            "inputs": tuple(dict.fromkeys(map(_input, top.tables("inputs", "location")))),
            "exclude": top.texts("exclude"),
            "workers": top.number("workers", least=1),
            "scheduler": top.text("scheduler"),
            "lake": _lake(top),
            "cron": _cron(sections["schedule"]),
            "timezone": _timezone(sections["schedule"]),
            "interval_seconds": sensor.number("interval_seconds", least=1),
            "settle_seconds": sensor.number("settle_seconds", least=0),
            "webhook": _webhook(sections["news"]),
        }
        bounds: dict[str, Any] = {key: limits.number(key, least=1) for key in limits.values}
        given = {key: value for key, value in given.items() if value is not None}
        return cls(top.path, limits=Limits(**bounds), **given)


def _input(entry: Section) -> InputSpec:
    if not entry.is_shorthand:
        entry.split({"": _INPUT_KEYS})
    library, version = entry.text("library"), entry.text("version")
    places = {key: text for key in ("location", "path", "requirement") if (text := entry.text(key))}
    if len(places) != 1:
        raise entry.error("", "needs either path or requirement", 'Example: { path = "dumps" }')
    [(kind, location)] = places.items()
    if kind == "path":  # absolute, so that it is never taken for the name of a distribution
        location = str(entry.path.parent / os.path.expanduser(location))
    try:
        if version:
            version_key(version)
        spec = input_spec(location, library, version, entry.path.parent)
    except SigmartError as error:
        raise entry.error("", f"is wrong: {error.subject}: {error.cause}", error.remedy) from error
    if kind == "requirement" and os.path.isabs(spec.location):
        spec = InputSpec(location, library, version)  # even beside a folder of that name
    return spec.as_standing()


def _lake(top: Section) -> str | None:
    address = top.text("lake")
    if address and not (address.startswith("s3://") and address[5:].strip("/")):
        remedy = 'Write it like "s3://bucket/prefix", or leave it out to keep the lake in the home.'
        raise top.error("lake", "is not an S3 address", remedy)
    return address


def _cron(schedule: Section) -> str | None:
    cron = schedule.text("cron")
    if cron and (fault := cron_fault(cron)):
        remedy = 'Give minute, hour, day, month and weekday: "0 6 * * *" is 06:00 every day.'
        raise schedule.error("cron", fault, remedy)
    return cron and " ".join(cron.split())


def _timezone(schedule: Section) -> str | None:
    if (name := schedule.text("timezone")) in (None, "UTC"):
        return name
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(str(name)).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        hint = did_you_mean(str(name), zoneinfo.available_timezones())
        remedy = hint or 'Give an IANA name, such as "Europe/Paris".'
        raise schedule.error("timezone", f"names no time zone ({name})", remedy) from None


def _webhook(news: Section) -> str | None:
    """No message may repeat the address: whoever has it can post."""
    from_environment = os.environ.get(WEBHOOK_VARIABLE, "").strip()
    address = from_environment or news.text("webhook")
    if address and not address.lower().startswith(("http://", "https://")):
        cause, remedy = "is not a web address", "It must start with https:// or http://."
        if from_environment:
            raise SigmartError(f"${WEBHOOK_VARIABLE}", cause, remedy)
        raise news.error("webhook", cause, remedy)
    return address
