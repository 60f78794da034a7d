"""Finds sigmart.toml and turns it into the settings of a run."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import asdict

from sigmart_pipelines.config.input_specs import (
    input_spec,
    is_bare_word,
    is_requirement,
    lake_address,
    similar_path,
    with_all_releases,
)
from sigmart_pipelines.config.limits import Limits, PositiveInt
from sigmart_pipelines.config.release_dates import parse_release_dates
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError, write_failure
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.suggestions import did_you_mean
from sigmart_warehouse.core.toml_file import NonBlankText, read_toml
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import InputSpec

FILE_NAME = "sigmart.toml"
TEMPLATE = Path(__file__).with_name("sigmart.template.toml")
MIRROR_VARIABLE = "SIGMART_MIRROR"
WEBHOOK_VARIABLE = "SIGMART_WEBHOOK"
# Which releases a range stands for: the newest patch of each minor release, or every one.
Releases = Literal["minor", "all"]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class InputEntry(_Table, frozen=True):
    """An item of `inputs` that is written as a table."""

    path: NonBlankText | None = None
    requirement: NonBlankText | None = None
    library: NonBlankText | None = None
    version: NonBlankText | None = None  # never a number, because TOML reads 1.10 as 1.1
    released: Any = None  # a date, or a table of dates by version
    releases: Releases | None = None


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
    releases: Releases = "minor"
    exclude: tuple[NonBlankText, ...] | NonBlankText = ()
    workers: PositiveInt | None = None
    scheduler: NonBlankText | None = None
    lake: NonBlankText | None = None
    mirror: NonBlankText | None = None
    sql: NonBlankText | None = None
    concepts: NonBlankText | None = None
    schedule: Schedule = Schedule()
    sensor: Sensor = Sensor()
    news: News = News()
    limits: Limits = Limits()


@dataclass(frozen=True)
class Settings:
    """The validated settings, with absolute paths and with the environment applied."""

    path: Path | None = None  # of sigmart.toml, if there is one
    inputs: tuple[InputSpec, ...] = ()
    exclude: tuple[str, ...] = ()  # module patterns that diffs and audits leave out
    workers: int | None = None  # None means one for each core
    scheduler: str | None = None  # address of a Dask scheduler
    lake: str | None = None  # s3://bucket/prefix; otherwise the lake is in the home
    mirror: str | None = None  # another home's lake, from which releases are taken if it has them
    sql: Path | None = None  # the folder of the users' own analyses and audit rules
    concepts: Path | None = None  # their CSV file of names that mean the same
    schedule: Schedule = field(default_factory=Schedule)
    sensor: Sensor = field(default_factory=Sensor)
    webhook: str | None = field(default=None, repr=False)
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def find(cls, home: Home) -> "Settings":
        """Read $SIGMART_CONFIG, else sigmart.toml in the working folder, else in the home."""
        if named := os.environ.get("SIGMART_CONFIG"):
            return cls.read(Path(named).expanduser())
        for folder in (Path.cwd(), home.root):
            if os.path.isfile(folder / FILE_NAME):
                return cls.read(folder / FILE_NAME)
        return cls(mirror=_mirror(None, None), webhook=_webhook(None, None))

    @classmethod
    def read(cls, path: Path) -> "Settings":
        """Read one file. The cron line is left for Dagster to validate, as only it uses one."""
        path = path.resolve()
        file = read_toml(path, ConfigFile)
        entries = enumerate(file.inputs if isinstance(file.inputs, tuple) else [file.inputs], 1)
        exclude = [file.exclude] if isinstance(file.exclude, str) else file.exclude
        inputs = (
            _input_spec(path, f"inputs[{number}]", entry, file.releases)
            for number, entry in entries
        )
        return cls(
            path=path,
            inputs=tuple(dict.fromkeys(inputs)),
            exclude=tuple(pattern.strip() for pattern in exclude),
            workers=file.workers,
            scheduler=_strip(file.scheduler),
            lake=_lake_address(path, _strip(file.lake)),
            mirror=_mirror(path, _strip(file.mirror)),
            sql=_beside(path, file.sql),
            concepts=_beside(path, file.concepts),
            schedule=Schedule(
                " ".join(file.schedule.cron.split()),
                _timezone(path, file.schedule.timezone.strip()),
            ),
            sensor=file.sensor,
            webhook=_webhook(path, _strip(file.news.webhook)),
            limits=file.limits,
        )

    def apply_to(self, home: Home) -> Home:
        """Return the home with its lake where these settings put it."""
        return replace(home, lake_address=self.lake) if self.lake else home


def configured_home(folder: StrPath | None = None) -> Home:
    """Locate a home and apply sigmart.toml to it.

    Anything that may touch the lake starts here. A plain query needs only `Home.locate`.
    """
    home = Home.locate(folder)
    return Settings.find(home).apply_to(home)


def write_template(path: Path) -> None:
    """Write a commented sigmart.toml with the default of each setting, unless one exists."""
    limits = "".join(f"# {key} = {value}\n" for key, value in asdict(Limits()).items())
    try:
        text = TEMPLATE.read_text(encoding="utf-8") + limits
        write_atomically(path, text.encode(), overwrite=False)
    except FileExistsError:
        raise SigmartError(path, "already exists", "Edit it, or move it away first.") from None
    except OSError as error:
        raise write_failure(path, error, "Run this in a folder that you can write to.") from error


def _strip(text: str | None) -> str | None:
    return text and text.strip()


def _beside(path: Path, location: str | None) -> Path | None:
    return path.parent / os.path.expanduser(location.strip()) if location else None


def _input_spec(path: Path, key: str, entry: str | InputEntry, releases: Releases) -> InputSpec:
    location: StrPath
    base, library, version, must_be_requirement = path.parent, None, None, False
    dates: list[object] = []
    if isinstance(entry, str):
        location = entry.strip()
        # Only folders: a file that is saved beside sigmart.toml must not stop every command.
        if is_bare_word(location, base) and (near := similar_path(location, base.glob("*/"))):
            remedy = f'Write "{near}" to load it, or {{ requirement = "{location}" }} to fetch it.'
            raise SigmartError(path, f"{key} may be a package, or a typo for {near}", remedy)
    else:
        if isinstance(entry.released, dict):
            dates = [f"{dated}={date}" for dated, date in entry.released.items()]
        elif entry.released is not None:
            dates = [entry.released]
        library, version = _strip(entry.library), _strip(entry.version)
        releases = entry.releases or releases
        if entry.path and not entry.requirement:
            location = Path(entry.path.strip())  # a Path is never fetched
        elif entry.requirement and not entry.path:
            # Nothing exists under a file, so a folder of the same name cannot shadow it.
            location, base, must_be_requirement = entry.requirement.strip(), path, True
        else:
            cause = f"{key} needs either path or requirement"
            raise SigmartError(path, cause, 'Example: { path = "dumps" }')
    try:
        if version:
            version_key(version)
        spec = replace(
            input_spec(location, library, version, base), released=parse_release_dates(dates)
        )
    except SigmartError as error:
        cause = f"{key} is not valid: {error.subject}: {error.cause}"
        raise SigmartError(path, cause, error.remedy) from error
    except UnicodeError as error:
        cause = f"{key} has characters that this locale cannot put in a path"
        raise SigmartError(path, cause, "Set LC_ALL=C.UTF-8.") from error
    if must_be_requirement and not is_requirement(spec):
        remedy = 'Write it like "pandas>=2.0"; give a lock or requirements file as a path.'
        raise SigmartError(path, f"{key}.requirement is not a requirement ({location})", remedy)
    return (with_all_releases(spec) if releases == "all" else spec).as_configured()


def _lake_address(path: Path, address: str | None) -> str | None:
    if address and not (address.startswith("s3://") and address[5:].strip("/")):
        remedy = 'Write it like "s3://bucket/prefix", or leave it out to keep the lake in the home.'
        raise SigmartError(path, "lake is not an S3 address", remedy)
    return address


def _mirror(path: Path | None, in_file: str | None) -> str | None:
    from_environment = os.environ.get(MIRROR_VARIABLE, "").strip()
    if not (location := from_environment or in_file):
        return None
    if "://" in location:
        return lake_address(location)
    base = path.parent if path and not from_environment else Path()
    return os.path.realpath(base / os.path.expanduser(location))


def _timezone(path: Path, name: str) -> str:
    if name == "UTC":
        return name
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        hint = did_you_mean(name, sorted(zoneinfo.available_timezones()))
        remedy = hint or 'Give an IANA name, such as "Europe/Paris".'
        cause = f"schedule.timezone is not a known time zone ({name})"
        raise SigmartError(path, cause, remedy) from None


def _webhook(path: Path | None, in_file: str | None) -> str | None:
    """The address is a secret, since anyone who has it can post. No message may repeat it."""
    from_environment = os.environ.get(WEBHOOK_VARIABLE, "").strip()
    address = from_environment or in_file
    if address and not address.lower().startswith(("http://", "https://")):
        cause, remedy = "is not a web address", "It must start with https:// or http://."
        if from_environment:
            raise SigmartError(f"${WEBHOOK_VARIABLE}", cause, remedy)
        raise SigmartError(path, f"news.webhook {cause}", remedy)
    return address
