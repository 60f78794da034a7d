"""Standing settings, from sigmart.toml."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.specs import input_spec
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home
from sigmart_warehouse.manifest import InputSpec

FILE_NAME = "sigmart.toml"


@dataclass(frozen=True)
class Settings:
    path: Path | None = None
    inputs: tuple[InputSpec, ...] = ()
    cron: str = "0 6 * * *"
    timezone: str = "UTC"
    workers: int | None = None  # all cores
    scheduler: str | None = None  # address of a Dask scheduler
    exclude: tuple[str, ...] = ()  # module patterns that diffs and audits leave out
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def find(cls, home: Home) -> "Settings":
        """From $SIGMART_CONFIG, else the working folder's file, else the home's."""
        if named := os.environ.get("SIGMART_CONFIG"):
            return cls.read(Path(named))
        for folder in (Path.cwd(), home.root):
            if (folder / FILE_NAME).is_file():
                return cls.read(folder / FILE_NAME)
        return cls()

    @classmethod
    def read(cls, path: Path) -> "Settings":
        path = path.resolve()
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            entries = [
                {"path": each} if isinstance(each, str) else each
                for each in document.get("inputs", [])
            ]
            inputs = tuple(
                input_spec(each["path"], each.get("library"), each.get("version"), path.parent)
                for each in entries
            )
            limits = Limits(**document.get("limits", {}))
            return cls(path, inputs, limits=limits, **document.get("schedule", {}))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SigmartError(
                path, f"cannot be read ({error})", 'It should hold: inputs = ["a folder or file"]'
            ) from error
