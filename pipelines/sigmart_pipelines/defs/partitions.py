"""Inputs as the partitions of the refresh job.

The assets have none, because Dagster's commands refuse to materialize a partitioned asset until
its partition exists.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import FILE_NAME, Settings
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.load.plan.configured_inputs import configured_inputs, expand_globs
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import InputSpec, Manifest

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


def known_inputs(home: Home, settings: Settings, manifest: Manifest) -> dict[str, InputSpec]:
    """Map partition keys to the inputs that are configured or loaded.

    The releases of a range or a lock file belong to its partition, and have none of their own.
    """
    live = {snapshot.snapshot_id for snapshot in manifest.snapshots}
    # Only the record of a single path or release has a fingerprint.
    lists = [record for record in manifest.records if not record.fingerprint]
    listed = {id_ for record in lists for id_ in record.snapshot_ids}
    loaded = [
        record.input.as_configured()  # so that reading it again brings back nothing removed
        for record in manifest.records
        if live.intersection(record.snapshot_ids)
        and not (
            record.fingerprint
            and is_requirement(record.input)
            and listed.issuperset(record.snapshot_ids)
        )
    ]
    return {partition_key(home, spec): spec for spec in [*loaded, *expand_globs(settings.inputs)]}


def inputs_of(home: Home, settings: Settings, manifest: Manifest, key: str) -> list[InputSpec]:
    """List the inputs that a partition stands for."""
    if key == CONFIGURED_INPUTS:
        return configured_inputs(settings, manifest)
    if spec := known_inputs(home, settings, manifest).get(key):
        return [spec]
    cause = "this partition is not an input that is loaded or listed in sigmart.toml"
    raise SigmartError(key, cause, "Add the input to sigmart.toml, or `sigmart run` it.")


def request_partition(
    instance: dg.DagsterInstance, names: Names, home: Home, specs: Sequence[InputSpec]
) -> str | None:
    """Add the inputs' partitions to the instance, and return the key if there is only one."""
    keys = list(dict.fromkeys(partition_key(home, spec) for spec in specs))
    instance.add_dynamic_partitions(partitions_name(names), [CONFIGURED_INPUTS, *keys])
    return keys[0] if len(keys) == 1 else None
