"""Standing settings, from sigmart.toml."""

import os
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from sigmart_pipelines.config.cron import cron_fault
from sigmart_pipelines.config.input_specs import input_spec, is_requirement
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.config.toml_tables import Section, did_you_mean
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import InputSpec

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
INPUT_KEYS = ("path", "requirement", "library", "version")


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
    interval_seconds: int = 15  # between two looks of the sensor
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

    def applied_to(self, home: Home) -> Home:
        """The home, with its lake where these settings put it."""
        return replace(home, lake_address=self.lake) if self.lake else home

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


def configured_home(folder: StrPath | None = None) -> Home:
    """For whatever may touch the lake. A plain query reads no settings: see `Home.locate`."""
    home = Home.locate(folder)
    return Settings.find(home).applied_to(home)


def write_template(path: Path) -> None:
    """A commented file with the default of each setting. Never over an existing one."""
    limits = "".join(f"# {key} = {value}\n" for key, value in vars(Limits()).items())
    try:
        text = TEMPLATE.read_text(encoding="utf-8") + limits
        write_atomically(path, text.encode(), overwrite=False)
    except FileExistsError:
        raise SigmartError(path, "already exists", "Edit it, or move it away first.") from None
    except OSError as error:
        cause = f"cannot be written ({error.strerror})"
        raise SigmartError(path, cause, "Run this in a folder that you can write to.") from error


def _input(entry: Section) -> InputSpec:
    if not entry.is_shorthand:
        entry.split({"": INPUT_KEYS})
    library, version = entry.text("library"), entry.text("version")
    places = {key: text for key in ("location", "path", "requirement") if (text := entry.text(key))}
    if len(places) != 1:
        raise entry.error("", "needs either path or requirement", 'Example: { path = "dumps" }')
    [(kind, location)] = places.items()
    given = Path(location) if kind == "path" else location  # a Path is never fetched
    # A requirement stays one even beside a folder of the same name.
    base = entry.path if kind == "requirement" else entry.path.parent
    try:
        if version:
            version_key(version)
        spec = input_spec(given, library, version, base)
    except SigmartError as error:
        raise entry.error("", f"is wrong: {error.subject}: {error.cause}", error.remedy) from error
    except UnicodeError as error:
        cause = "has letters that this locale cannot put in a path"
        raise entry.error("", cause, "Set LC_ALL=C.UTF-8.") from error
    if kind == "requirement" and not is_requirement(spec):
        remedy = 'Write it like "pandas>=2.0"; give a lock or requirements file as a path.'
        raise entry.error(kind, f"names no distribution ({location})", remedy)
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
