"""Inputs as Dagster partitions: their keys, and the tags of a run that reads some of them."""

import hashlib
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import dagster as dg

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import FILE_NAME, Settings
from sigmart_pipelines.defs.instance import UNFINISHED_STATUSES
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.load.plan.configured_inputs import configured_inputs, expand_globs
from sigmart_pipelines.load.plan.expansion import canonical_spec
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import InputSpec, Manifest, Snapshot

# This partition stands for everything that the file lists. It exists from the start, because
# Dagster's UI cannot launch a run without a partition.
CONFIGURED_INPUTS = FILE_NAME

# Dagster's UI gives these characters a meaning in a selection of partitions.
_RESERVED = re.compile(r"[\x00-\x1f\ud800-\udfff,|\[\]\"]|\.{3,}")
_LONGEST_KEY = 200


def partitions_name(names: Names) -> str:
    """Return the name of the dynamic partitions."""
    return names.prefixed("inputs")


def partition_key(home: Home, spec: InputSpec) -> str:
    """Name an input as its user would. A path beside the home is relative."""
    key = spec.location
    if not is_requirement(spec) and Path(key).is_relative_to(home.root.parent):
        key = f"./{Path(key).relative_to(home.root.parent).as_posix()}"
    releases = "all releases" if spec.all_releases else None
    if options := " ".join(filter(None, [spec.library, spec.version, releases])):
        key += f" ({options})"
    readable = _RESERVED.sub(" ", key)[-_LONGEST_KEY:]
    if readable == key:
        return key
    return f"{readable} ~{hashlib.sha256(ascii(key).encode()).hexdigest()[:6]}"


class InputSnapshots:
    """Looks up the loaded snapshots that an input gave."""

    def __init__(self, manifest: Manifest) -> None:
        self._live = {snapshot.snapshot_id: snapshot for snapshot in manifest.snapshots}
        self._records = {canonical_spec(record.input): record for record in manifest.records}

    def of(self, *specs: InputSpec) -> list[Snapshot]:
        """List the snapshots of the inputs, each once."""
        records = filter(None, (self._records.get(canonical_spec(spec)) for spec in specs))
        ids = dict.fromkeys(id_ for record in records for id_ in record.snapshot_ids)
        return [self._live[id_] for id_ in ids if id_ in self._live]


def known_inputs(home: Home, settings: Settings, manifest: Manifest) -> dict[str, InputSpec]:
    """Map partition keys to the inputs that are configured or loaded.

    The releases of a range or a lock file belong to its partition, and have none of their own.
    """
    snapshots = InputSnapshots(manifest)
    # Only the record of a single path or release has a fingerprint.
    lists = [record for record in manifest.records if not record.fingerprint]
    listed = {id_ for record in lists for id_ in record.snapshot_ids}
    loaded = [
        record.input.as_configured()  # so that reading it again brings back nothing removed
        for record in manifest.records
        if snapshots.of(record.input)
        and not (
            record.fingerprint
            and is_requirement(record.input)
            and listed.issuperset(record.snapshot_ids)
        )
    ]
    return {partition_key(home, spec): spec for spec in [*loaded, *expand_globs(settings.inputs)]}


def inputs_of(
    home: Home, settings: Settings, manifest: Manifest, keys: Collection[str]
) -> list[InputSpec]:
    """List the inputs that these partitions stand for."""
    known = known_inputs(home, settings, manifest)
    specs = []
    for key in keys:
        if key == CONFIGURED_INPUTS:
            specs += configured_inputs(settings, manifest)
        elif key in known:
            specs.append(known[key])
        else:
            cause = "this partition is not an input that is loaded or listed in sigmart.toml"
            raise SigmartError(key, cause, "Add the input to sigmart.toml, or `sigmart run` it.")
    return list(dict.fromkeys(specs))


def request_partitions(
    instance: dg.DagsterInstance, names: Names, keys: Sequence[str]
) -> dict[str, str]:
    """Add the partitions to the instance, and return the tags of one run for them all.

    A run can name only a range, so scattered keys are moved to the end of the list. If that could
    change the range of a run under way, there are no tags, and the run reports its own partitions.
    """
    name, wanted = partitions_name(names), set(keys)
    instance.add_dynamic_partitions(name, list(dict.fromkeys(keys)))
    if len(wanted) < 2:
        return {"dagster/partition": keys[0]} if keys else {}
    existing = instance.get_dynamic_partitions(name)
    places = [place for place, key in enumerate(existing) if key in wanted]
    ordered = [existing[place] for place in places]
    if places[-1] - places[0] >= len(places):
        if instance.get_run_records(dg.RunsFilter(statuses=UNFINISHED_STATUSES), limit=1):
            return {}
        for key in ordered:
            instance.delete_dynamic_partition(name, key)
        instance.add_dynamic_partitions(name, ordered)
    return {
        "dagster/asset_partition_range_start": ordered[0],
        "dagster/asset_partition_range_end": ordered[-1],
    }
