"""One library's habits."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Filter, Page, Panel
from sigmart_dashboards.drawings import Bars, Figure, Figures, Histogram, Stacks, Table
from sigmart_dashboards.sources import Analysis

PAGE = Page(
    path="library",
    title="The habits of {library}",
    lead="How much it asks of a caller, how much of that it annotates, and where its names come "
    "from.",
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
            empty="No public parameter is loaded here. Choose another library or release.",
        ),
        Panel(
            "lengths",
            "Signature lengths",
            Analysis("length_bands"),
            Histogram(
                "length",
                "callables",
                "{callables:callable} with {length}: {share}",
                Filter(length="length"),
            ),
            note="The {of_callables} public callables, by how many parameters they take.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "modules",
            "Defaults by module",
            Analysis("default_shares", {"per_module": True, "module": None}),
            Stacks("module", common.KINDS_OF_DEFAULT, "{params}", Filter(module="module"), most=8),
            note="Named public parameters, by the module that defines them.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "annotations",
            "Annotation coverage by module",
            Analysis("annotation_coverage", {"module": None}),
            # They may come from another snapshot than the defaults, so a click goes to that one.
            Bars(
                "module",
                "share",
                "{annotated} of {params} · {share}",
                Filter(module="module", version="version", source="source"),
                full=1,
            ),
            note=f"Named public parameters that have an annotation. {common.FROM_SNAPSHOT}",
            empty=f"Annotations are unknown here. {common.NEEDS_CODE}",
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
                detail="{share} of those that `{module}` offers",
                most=6,
            ),
            note=f"Names that a module offers, by where they are defined. {common.FROM_SNAPSHOT}",
            empty=f"No re-export is known here. {common.NEEDS_CODE}",
            is_wide=False,
        ),
        Panel(
            "rows",
            "Callables, the longest first",
            Analysis("library_callables", filters=("length", "module")),
            Table(
                ("public_name:Callable", "params:Parameters", "module:Defined in"),
                {"public_name": common.TO_CALLABLE},
                most=10,
            ),
            empty=None,
        ),
        Panel(
            "findings", "Worth knowing", Analysis("headline_findings"), common.FINDINGS, empty=None
        ),
    ),
)
