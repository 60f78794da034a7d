"""The lines that `serve` prints about its runs, which are other processes."""

from collections.abc import Iterator

import dagster as dg

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import printable
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake

_RECENT_RUNS = 10
_MAX_LABELS = 10
_NEWS = dg.AssetKey("release_news")


class RunLog:
    """Follows the runs of a Dagster instance."""

    def __init__(self, home: Home, instance: dg.DagsterInstance, address: str) -> None:
        self._home, self._instance, self._address = home, instance, address
        self._statuses = self._recent()
        self._loaded = self._labels()

    def lines(self) -> Iterator[str]:
        """Yield what has happened since the last call."""
        before, self._statuses = self._statuses, self._recent()
        for run_id, status in self._statuses.items():
            if status == before.get(run_id):
                continue
            page = f"{self._address}runs/{run_id}"
            if status == dg.DagsterRunStatus.STARTED:
                yield f"A run has started: {page}"
            elif status == dg.DagsterRunStatus.SUCCESS:
                yield self._loaded_message()
                yield from self._news(run_id)
            elif status == dg.DagsterRunStatus.FAILURE:
                yield f"A run has failed: {page}"

    def _recent(self) -> dict[str, dg.DagsterRunStatus]:
        return {
            run.run_id: run.status for run in reversed(self._instance.get_runs(limit=_RECENT_RUNS))
        }

    def _labels(self) -> dict[str, str]:
        return {
            snapshot.snapshot_id: snapshot.label
            for snapshot in Lake.of(self._home).manifest().snapshots
        }

    def _loaded_message(self) -> str:
        try:
            before, self._loaded = self._loaded, self._labels()
        except SigmartError:  # the sensor reports it, and it must not stop the server
            return "The run has ended."
        labels = [label for key, label in self._loaded.items() if key not in before]
        if len(labels) > _MAX_LABELS:
            labels[_MAX_LABELS:] = [f"and {len(labels) - _MAX_LABELS} more"]
        return printable(f"Loaded {', '.join(labels) or 'nothing new'}.")

    def _news(self, run_id: str) -> Iterator[str]:
        event = self._instance.get_latest_materialization_event(_NEWS)
        if event and event.run_id == run_id and event.asset_materialization:
            metadata = event.asset_materialization.metadata
            if "releases" in metadata and metadata["releases"].value:
                for story in str(metadata["summary"].value).split("\n\n"):
                    yield printable(story.partition("\n")[0])
