"""What is loaded, and the most interesting findings."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Page, Panel, To
from sigmart_dashboards.drawings import Bars, Figure, Figures, Stacks, Table
from sigmart_dashboards.sources import Analysis

# Every cache has the same hidden name, so the folder that holds it is shown too.
_INPUT = r"regexp_extract(origin, '([^/\\]+[/\\]\.)?[^/\\]*$')"

PAGE = Page(
    path="",
    title="What happens when you leave an argument out?",
    lead="Findings from every public signature that is loaded. Click one to see the rows behind "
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
            "Worth knowing",
            Analysis("headline_findings"),
            common.FINDINGS,
            empty=f"Too little is loaded for anything to stand out. {common.NEEDS_VALUES}",
        ),
        Panel(
            "changed",
            "Defaults that changed from {old_label} to {new_label}",
            Analysis(
                "snapshot_changes",
                columns="name, param, old, new, note",
                where="change = 'default_changed' AND severity = 'silent'",
            ),
            Table(
                ("name:Callable", "param:Parameter", "old:Was", "new:Now", "note"),
                {
                    "name": To("callable", name="name"),
                    "param": To("parameter", param="param", library="new_library"),
                },
                most=6,
            ),
            note="Code that leaves these arguments out still runs, but may act otherwise. "
            "This is one library's newest pair of releases; the Compare page has the others.",
            empty="No default is known to have changed. The Compare page lists other changes.",
            is_slow=True,
        ),
        Panel(
            "conflicts",
            "One name, many defaults",
            Analysis("conflicting_defaults"),
            Bars(
                "param",
                "different_values",
                "{different_values} values",
                common.TO_PARAMETER,
                detail="in {callables:callable}: `{commonest}`",
                most=8,
            ),
            note="Different values that one parameter name defaults to, None aside.",
            empty=f"No name is known to have two defaults. {common.NEEDS_VALUES}",
            is_wide=False,
        ),
        Panel(
            "commonest",
            "Commonest parameters",
            Analysis("commonest_params"),
            Stacks(
                "param",
                common.KINDS_OF_DEFAULT,
                "{callables} · {share}",
                common.TO_PARAMETER,
                most=13,
            ),
            note="Callables that take the name, and their share of the library's public callables.",
            empty="No public callable takes a named parameter.",
            is_wide=False,
        ),
        Panel(
            "libraries",
            "Required or optional?",
            Analysis("default_shares", order_by="params DESC, library"),
            Stacks(
                "library", common.KINDS_OF_DEFAULT, "of {params}", common.TO_LIBRARY, as_shares=True
            ),
            note="Shares of each library's named public parameters.",
            empty=None,
        ),
        Panel(
            "loaded",
            "What is loaded",
            Analysis("status", filters=("library",), columns=f"*, {_INPUT} AS file"),
            Table(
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
                {"library": To("library", library="library", version="version", source="source")},
            ),
            note="Every signature counts here, private ones and overloads too. "
            "Statistics take the newest snapshot of each library that can tell them.",
            empty="No library has this name. Choose one above.",
        ),
    ),
)
