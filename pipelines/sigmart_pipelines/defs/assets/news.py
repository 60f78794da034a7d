"""The step that summarizes new releases."""

import dagster as dg

from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import step_writer
from sigmart_pipelines.notify.summaries import announce
from sigmart_warehouse.publish.stamp import is_published


def news_asset(names: Names) -> dg.AssetsDefinition:
    """Define the step."""

    @dg.asset(
        key=names.asset("release_news"),
        deps=[names.asset("warehouse")],
        group_name=names.group,
        required_resource_keys={names.resource},
    )
    def release_news(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        """What each new release changes against the one before it; also sent to the webhook."""
        writer = step_writer(context, names)
        if not is_published(writer.home, writer.lake.manifest()):
            return dg.MaterializeResult(metadata={"summary": "The warehouse is behind the lake."})
        summaries, failures = announce(writer.home, writer.settings)
        for failure in failures:
            context.log.warning(f"{failure.origin}: {failure.message}")
            writer.summary.problems.append(failure)
        text = "\n\n".join(summary.text for summary in summaries) or "No new release."
        details = dg.MetadataValue.json([summary.payload() for summary in summaries])
        return dg.MaterializeResult(metadata={"summary": text, "releases": details})

    return release_news
