"""The conventions of one library."""

from dataclasses import replace

from sigmart_dashboards.charts import Bars, DataTable, Figure, Figures, Histogram, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import FilterLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_FILTERS = ("length", "module", "annotations")
_PARAMS = Analysis("library_params", filters=_FILTERS)
_CALLABLES = Analysis("library_callables", filters=("length", "module"))
_TO_PARAMS = FilterLink(module="module")
_BY_KIND_OF_DEFAULT = (
    "count(*) FILTER (state = 'no default') AS required, "
    "count(*) FILTER (state = 'None') AS default_none, "
    "count(*) FILTER (state = 'value') AS default_other, "
    "count(*) FILTER (state = 'value unknown') AS value_unknown"
)
_ANNOTATED = (
    "count(*) FILTER (annotation <> 'not annotated') AS annotated, "
    "annotated / n AS share_annotated, 'known' AS annotations"
)

PAGE = Page(
    path="library",
    title="Conventions in {library}",
    lead="Here is how many parameters the library requires, how many are annotated, and "
    "where its re-exported names are defined.",
    menu=(30, "Library"),
    controls=(common.LIBRARY, *common.RELEASE_CONTROLS),
    filters=_FILTERS,
    in_report=Analysis("report_libraries"),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("default_shares", {"module": None}),
            Figures(
                (
                    Figure("params", "named public parameters", "named public parameter"),
                    Figure("share_required", "of them are required"),
                    Figure("share_optional", "are optional"),
                    Figure("share_none", "are known to default to `None`"),
                )
            ),
            empty="This release has no public parameters.",
        ),
        Panel("findings", "Highlights", Analysis("headline_findings"), common.FINDINGS),
        Panel(
            "lengths",
            "Signature lengths",
            GroupCounts(_CALLABLES, ("length",), order_by="min(params)"),
            Histogram(
                "length",
                "n",
                "Parameter count {length}: {n:callable} ({share})",
                FilterLink("callables", length="length"),
            ),
            note="The bars count {of_n:callable} by their number of parameters.",
            is_wide=False,
        ),
        Panel(
            "modules",
            "Defaults by module",
            GroupCounts(_PARAMS, ("module",), _BY_KIND_OF_DEFAULT),
            StackedBars("module", "n", "", _TO_PARAMS, parts=common.KINDS_OF_DEFAULT, max_rows=10),
            note="The bars count {of_n:parameter} by the module that defines them.",
            is_wide=False,
        ),
        Panel(
            "annotations",
            "Annotation coverage by module",
            GroupCounts(replace(_PARAMS, where="annotations = 'known'"), ("module",), _ANNOTATED),
            Bars(
                "module",
                "share_annotated",
                "{annotated} of {n} · {share_annotated}",
                FilterLink(module="module", annotations="annotations"),
                full=1,
                max_rows=10,
            ),
            note="Each bar is the share of named public parameters that have an annotation.",
            empty="Annotations are unknown in this release.",
            dumps_lack=common.NEEDS_CODE,
            is_wide=False,
        ),
        Panel(
            "reexports",
            "Where re-exports point",
            Analysis("reexport_targets", {"module": None}),
            Bars(
                "target_module",
                "reexports",
                "{reexports}",
                detail="{share} of the re-exports of `{module}`",
                max_rows=6,
            ),
            note="Re-exported names are grouped by where they are defined.",
            empty="No re-exports are known in this release.",
            dumps_lack=common.NEEDS_CODE,
            is_wide=False,
        ),
        Panel(
            "callables",
            "Callables, longest signature first",
            _CALLABLES,
            DataTable(
                ("public_name:Callable", "params:Parameters", "module:Defined in"),
                {"public_name": common.TO_CALLABLE},
                max_rows=10,
            ),
            is_lookup=True,
        ),
        Panel(
            "rows",
            "Parameters",
            _PARAMS,
            DataTable(
                ("public_name:Callable", "param:Parameter", "default", "annotation", "module"),
                {"public_name": common.TO_CALLABLE, "param": common.TO_PARAMETER},
                max_rows=10,
            ),
            is_lookup=True,
        ),
    ),
)
