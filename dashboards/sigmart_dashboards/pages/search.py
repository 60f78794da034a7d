"""The results of the search box that every page has."""

from sigmart_dashboards.charts import DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis, RemappedKey
from sigmart_dashboards.pages import common

_FOUND_PARAMS = DataTable(
    ("param:Parameter", "library", "version:Last seen in", "callables"),
    {"param": PageLink("parameter", param="param", version="version")},
    max_rows=5,
)

PAGE = Page(
    path="search",
    title="Search for `{q}`",
    lead="The search covers callables under any of their names, parameters and descriptions. "
    "Exact matches come first.",
    parent="parameters",
    required_key="q",
    scope=common.ALL_RELEASES,
    panels=(
        Panel(
            "params",
            "Parameters of this name",
            Analysis("param_search", where="exactness <= 1"),
            _FOUND_PARAMS,
        ),
        Panel(
            "callables",
            "Callables",
            Analysis("callable_search"),
            DataTable(
                ("public_name:Callable", "kind", "library", "version:Last seen in", "summary"),
                {"public_name": common.TO_CALLABLE_IN_RELEASE},
                max_rows=10,
            ),
            empty="No callable has this text in any of its names.",
        ),
        Panel(
            "other_params",
            "Parameters that contain it",
            Analysis("param_search", where="exactness > 1"),
            _FOUND_PARAMS,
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
            scope=common.NEWEST_RELEASES,
        ),
    ),
)
