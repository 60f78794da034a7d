"""The results of the search box that every page has."""

from sigmart_dashboards.charts import DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.queries import SCOPE, Analysis, RemappedKey
from sigmart_dashboards.pages import common

_NEWEST = "All libraries, the newest release of each"

PAGE = Page(
    path="search",
    title="Search for `{q}`",
    lead="The search covers callables under any of their names, parameters and descriptions.",
    parent="parameters",
    required_key="q",
    scope=_NEWEST,
    ignores=SCOPE,
    panels=(
        Panel(
            "callables",
            "Callables",
            Analysis("callable_search"),
            common.FOUND_CALLABLES,
            empty="No callable has this text in any of its names.",
            scope=common.ALL_RELEASES,
        ),
        Panel(
            "params",
            "Parameters",
            Analysis("commonest_params", search="param"),
            DataTable(
                ("param:Parameter", "library", "callables"), {"param": common.TO_PARAMETER}, 10
            ),
            empty="No parameter has this text in its name.",
        ),
        Panel(
            "descriptions",
            "Descriptions",
            RemappedKey(Analysis("search_docs"), "text", by="q"),
            DataTable(
                ("public_name:Callable", "param:Parameter", "description"),
                {"public_name": common.TO_CALLABLE_IN_RELEASE},
                max_rows=10,
            ),
            empty="No description has all of these words. Only Python code has descriptions.",
        ),
    ),
)
