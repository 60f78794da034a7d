"""Puts the assets, jobs and resource together. The CLI and the daemon both run these."""

from collections.abc import Sequence

import dagster as dg

from sigmart_pipelines.defs.assets.ingest import ingest_assets
from sigmart_pipelines.defs.assets.news import news_asset
from sigmart_pipelines.defs.assets.publish import publish_assets
from sigmart_pipelines.defs.assets.usage import usage_assets
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import SigmartResource


def build_pipeline(
    names: Names, resource: SigmartResource, downstream: Sequence[dg.AssetsDefinition] = ()
) -> dg.Definitions:
    """Define the assets and jobs. The refresh job also materializes `downstream`."""
    ingest, usage, publish = ingest_assets(names), usage_assets(names), publish_assets(names)
    outputs = [news_asset(names), *downstream]
    refresh_job = dg.define_asset_job(
        names.prefixed("refresh"),
        selection=dg.AssetSelection.assets(ingest, publish, *outputs),
        description="Reads the inputs and publishes the warehouse.",
    )
    usage_job = dg.define_asset_job(
        names.prefixed("usage"),
        selection=dg.AssetSelection.assets(usage, publish),
        description="Scans a project's calls and publishes the warehouse.",
    )
    return dg.Definitions(
        assets=[ingest, usage, publish, *outputs],
        jobs=[refresh_job, usage_job],
        resources={names.resource: resource},
    )
