"""The keys and names of sigmart's Dagster definitions."""

from dataclasses import dataclass

import dagster as dg


@dataclass(frozen=True)
class Names:
    """Builds every key and name from one prefix, so that nothing collides in a team's project."""

    prefix: tuple[str, ...] = ("sigmart",)

    def asset(self, name: str) -> dg.AssetKey:
        """Return the key of a published DuckDB table, or of an asset such as `warehouse`."""
        return dg.AssetKey([*self.prefix, name])

    def lake_table(self, name: str) -> dg.AssetKey:
        """Return the key of a table's Parquet files."""
        return dg.AssetKey([*self.prefix, "lake", name])

    def prefixed(self, name: str) -> str:
        """Return the name of a step, job, sensor, schedule, resource or group."""
        return "_".join([*self.prefix, name])

    @property
    def group(self) -> str:
        """The group of the assets that are not tables."""
        return "_".join(self.prefix)

    @property
    def resource(self) -> str:
        """The key of the `SigmartResource`."""
        return self.prefixed("home")
