"""What is loaded, and the most interesting findings."""

from sigmart_dashboards.charts import Bars, DataTable, Figure, Figures, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

# Every mypy cache is named .mypy_cache, so show its parent folder too.
_INPUT = r"regexp_extract(origin, '([^/\\]+[/\\]\.)?[^/\\]*$')"

PAGE = Page(
    path="",
    title="What happens when you leave an argument out?",
    lead="These findings come from all loaded public signatures. Click one to see the rows behind "
    "it.",
    menu=(10, "Overview"),
    controls=(common.ANY_LIBRARY,),
    implied=Analysis(
        "snapshot_pair",
        columns="old_id, new_id, old_label, new_label, new_library",
        # Without values on both sides, "no default changed" would be true of any two releases.
        where="is_upgrade AND knows_values",
    ),
    in_report=(),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("warehouse_totals"),
            Figures(
                (
                    Figure("snapshots", "snapshots of {libraries:library/libraries}"),
                    Figure("callables", "public callables"),
                    Figure("params", "named parameters"),
                    Figure("share_optional", "of them have a default"),
                )
            ),
        ),
        Panel(
            "findings",
            "Highlights",
            Analysis("headline_findings", columns=common.BY_CHOICE),
            common.FINDINGS,
            empty=f"There is too little data for any highlights. {common.NEEDS_VALUES}",
        ),
        Panel(
            "changed",
            "Defaults that changed from {old_label} to {new_label}",
            Analysis(
                "snapshot_changes",
                columns="name, param, old, new, note",
                where="change = 'default_changed' AND severity = 'silent'",
            ),
            DataTable(
                ("name:Callable", "param:Parameter", "old:Was", "new:Now", "note"),
                {
                    "name": PageLink("callable", name="name"),
                    "param": PageLink("parameter", param="param", library="new_library"),
                },
                max_rows=6,
            ),
            note="Code that omits these arguments still runs, but may behave differently. "
            "These are the two newest releases of one library. Use the Compare page for others.",
            empty="No default is known to have changed. The Compare page lists other changes.",
            is_slow=True,
        ),
        Panel(
            "conflicts",
            "Parameters with the most different defaults",
            Analysis("conflicting_defaults", columns=common.BY_CHOICE),
            Bars(
                "param",
                "different_values",
                "{different_values} values",
                common.TO_PARAMETER,
                detail="in {callables:callable}: `{commonest}`",
                max_rows=8,
            ),
            note="Each bar counts the different defaults of one parameter name, excluding None.",
            empty=f"No parameter is known to have two different defaults. {common.NEEDS_VALUES}",
            is_wide=False,
        ),
        Panel(
            "commonest",
            "Most common parameters",
            Analysis("commonest_params", columns=common.BY_CHOICE),
            StackedBars(
                "param",
                common.KINDS_OF_DEFAULT,
                "{callables} · {share}",
                common.TO_PARAMETER,
                max_rows=13,
            ),
            note="Each bar counts the callables that take the parameter. The percentage is their "
            "share of the library's public callables.",
            empty="No public callable takes a named parameter.",
            is_wide=False,
        ),
        Panel(
            "libraries",
            "Required or optional?",
            Analysis("default_shares", columns=common.BY_CHOICE, order_by="params DESC, library"),
            StackedBars(
                "library", common.KINDS_OF_DEFAULT, "of {params}", common.TO_LIBRARY, as_shares=True
            ),
            note="Each bar divides the named public parameters of one library by kind of default.",
            empty=None,
        ),
        Panel(
            "loaded",
            "What is loaded",
            Analysis("snapshot_status", columns=f"*, {_INPUT} AS file"),
            DataTable(
                (
                    "library",
                    "version",
                    "source",
                    "callables:Signatures",
                    "params:Parameters",
                    "defaults",
                    "warnings",
                    "file:Input",
                ),
                {
                    "library": PageLink(
                        "library", library="library", version="version", source="source"
                    )
                },
            ),
            note="These counts include private callables and overloads. Each statistic uses the "
            "newest snapshot of a library that contains the data it needs.",
            empty="No library has this name. Choose one above.",
        ),
    ),
)
