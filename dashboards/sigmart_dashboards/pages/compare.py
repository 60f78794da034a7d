"""Two releases of a library, or two libraries."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Choice, Filter, Page, Panel, To
from sigmart_dashboards.drawings import Bars, Stacks, Table
from sigmart_dashboards.sources import Analysis, Counts

_SNAPSHOTS = Analysis("snapshot_choices", {"library": None})
_FILTERS = ("severity", "change")
# Its arguments are implied only for two snapshots of one library, so two libraries get no diff.
_CHANGES = Analysis("snapshot_changes", filters=_FILTERS)
_TO_PARAMETER = To("parameter", param="param", version="version", source="source")
_DIFFER = "comparable_value(old_default) <> comparable_value(new_default)"

PAGE = Page(
    path="compare",
    title="Compare",
    lead="Two releases of a library, to see what an upgrade changes, or two libraries, to see "
    "where their habits differ.",
    menu=(40, "Compare"),
    controls=(
        Choice("old", "From", _SNAPSHOTS, "snapshot_id", "{label}"),
        Choice("new", "To", _SNAPSHOTS, "snapshot_id", "{label}"),
    ),
    filters=_FILTERS,
    implied=Analysis("snapshot_pair"),
    in_report=Analysis("snapshot_pair", columns="old, new", where="is_upgrade"),
    panels=(
        Panel(
            "shares",
            "Required or optional?",
            Analysis("compared_shares"),
            Stacks("label", common.KINDS_OF_DEFAULT, "of {params}", as_shares=True),
            note="Shares of each side's named public parameters.",
            empty="Choose two different snapshots. If only one is loaded, add a release with "
            "`sigmart run NAME==VERSION`.",
        ),
        Panel(
            "kinds",
            "What changed",
            Counts(_CHANGES, ("change",)),
            Bars("change", "n", link=Filter(change="change"), most=20),
            note="{of_n:change}, each counted once however many names it has.",
            empty="Nothing differs between these two.",
            is_wide=False,
            is_slow=True,
        ),
        Panel(
            "severities",
            "How much it matters",
            Counts(_CHANGES, ("severity",)),
            Bars(
                "severity",
                "n",
                link=Filter(severity="severity"),
                glossary={
                    "breaking": "A call that worked now fails.",
                    "silent": "The call still runs, but may act otherwise.",
                    "info": "Harmless, or not proven by what is loaded.",
                },
            ),
            empty=None,
            is_wide=False,
            is_slow=True,
        ),
        Panel(
            "rows",
            "Changes, the worst first",
            _CHANGES,
            Table(
                ("severity", "name", "change", "param:Parameter", "old:Was", "new:Now", "note"),
                {"name": To("callable", name="name")},
            ),
            empty=None,
            is_slow=True,
        ),
        Panel(
            "usual",
            "Same name, another usual default",
            Analysis("compared_params", where=_DIFFER),
            Table(
                (
                    "param:Parameter",
                    "old_default:From: usual default",
                    "old_agreeing:From: chosen by",
                    "new_default:To: usual default",
                    "new_agreeing:To: chosen by",
                ),
                {"param": _TO_PARAMETER},
                most=10,
            ),
            note="The value that more than half of the callables that give the name a value "
            "choose, None aside.",
            empty=None,
        ),
        Panel(
            "ranking",
            "Parameters whose share differs most",
            Analysis("compared_params", order_by="abs(share_change) DESC, param"),
            Table(
                (
                    "param:Parameter",
                    "old_callables:From: callables",
                    "old_share:From: share",
                    "new_callables:To: callables",
                    "new_share:To: share",
                    "share_change",
                ),
                {"param": _TO_PARAMETER},
                most=10,
            ),
            note="Callables that take the name, and their share of that side's public callables.",
            empty=None,
        ),
    ),
)
