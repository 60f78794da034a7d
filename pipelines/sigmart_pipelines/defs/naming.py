"""The keys and names of sigmart's Dagster definitions."""

from dataclasses import dataclass

import dagster as dg


@dataclass(frozen=True)
class Names:
    """Builds every key and name from one prefix, so that nothing collides in a team's project.

    The code location `sigmart.definitions` is `standalone`. It also has assets for the stages of a
    run, and those and its ops have names without the prefix.

    With `stages_only`, the steps are the same, but no table has an asset or a check. That saves
    time where Dagster keeps no history.
    """

    prefix: tuple[str, ...] = ("sigmart",)
    standalone: bool = True
    stages_only: bool = False

    def table(self, name: str) -> dg.AssetKey:
        """Return the key of a published DuckDB table."""
        return dg.AssetKey([*self.prefix, name])

    def lake_table(self, name: str) -> dg.AssetKey:
        """Return the key of a table's Parquet files."""
        return dg.AssetKey([*self.prefix, "lake", name])

    def asset(self, name: str) -> dg.AssetKey:
        """Return the key of an asset that is not a table."""
        return dg.AssetKey(name) if self.standalone else self.table(name)

    def prefixed(self, name: str) -> str:
        """Return the name of a job, sensor, schedule, resource or group."""
        return "_".join([*self.prefix, name])

    def op(self, name: str) -> str:
        """Return the name of a step."""
        return name if self.standalone else self.prefixed(name)

    @property
    def group(self) -> str:
        """The group of the assets that are not tables."""
        return "_".join(self.prefix)

    @property
    def resource(self) -> str:
        """The key of the `SigmartResource`."""
        return self.prefixed("home")
