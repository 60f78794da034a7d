"""The conventions of one library."""

from sigmart_dashboards.charts import Bars, DataTable, Figure, Figures, Histogram, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import FilterLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

PAGE = Page(
    path="library",
    title="Conventions in {library}",
    lead="This page shows how many parameters the library requires, how many are annotated, and "
    "where its re-exported names are defined.",
    menu=(30, "Library"),
    controls=(common.LIBRARY, common.RELEASE, common.SOURCE),
    filters=("length", "module"),
    in_report=Analysis("report_libraries"),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("default_shares", {"module": None}),
            Figures(
                (
                    Figure("params", "named public parameters in {library} {version} ({source})"),
                    Figure("share_required", "of them are required"),
                    Figure("share_optional", "are optional"),
                    Figure("share_none", "are known to default to `None`"),
                )
            ),
            empty="This snapshot has no public parameters. Choose another library or release.",
        ),
        Panel(
            "lengths",
            "Signature lengths",
            Analysis("length_bands"),
            Histogram(
                "length",
                "callables",
                "Parameter count {length}: {callables:callable} ({share})",
                FilterLink(length="length"),
            ),
            note="The {of_callables} public callables are grouped by their number of parameters.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "modules",
            "Defaults by module",
            Analysis("default_shares", {"per_module": True, "module": None}),
            StackedBars(
                "module",
                common.KINDS_OF_DEFAULT,
                "{params}",
                FilterLink(module="module"),
                max_rows=8,
            ),
            note="Named public parameters are grouped by the module that defines them.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "annotations",
            "Annotation coverage by module",
            Analysis("annotation_coverage", {"module": None}),
            # Annotations may come from another snapshot, so the link selects that snapshot.
            Bars(
                "module",
                "share",
                "{annotated} of {params} · {share}",
                FilterLink(module="module", version="version", source="source"),
                full=1,
            ),
            note="Each bar is the share of named public parameters that have an annotation. "
            f"{common.FROM_SNAPSHOT}",
            empty=f"Annotations are unknown in this snapshot. {common.NEEDS_CODE}",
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
            note=f"Re-exported names are grouped by where they are defined. {common.FROM_SNAPSHOT}",
            empty=f"No re-exports are known in this snapshot. {common.NEEDS_CODE}",
            is_wide=False,
        ),
        Panel(
            "rows",
            "Callables, longest signature first",
            Analysis("library_callables", filters=("length", "module")),
            DataTable(
                ("public_name:Callable", "params:Parameters", "module:Defined in"),
                {"public_name": common.TO_CALLABLE},
                max_rows=10,
            ),
            empty=None,
        ),
        Panel(
            "findings",
            "Highlights",
            Analysis("headline_findings", columns=common.BY_CHOICE),
            common.FINDINGS,
            empty=None,
        ),
    ),
)
