"""A comparison of two releases of a library, or of two libraries."""

from dataclasses import replace

from sigmart_dashboards.charts import DataTable, StackedBars
from sigmart_dashboards.framework.declarations import Dropdown, Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_SNAPSHOTS = Analysis("snapshot_choices", {"library": None})
_FILTERS = ("severity", "change", "deprecated_first", "bump")
# snapshot_pair provides old_id and new_id only within one library, so two libraries get no diff.
_CHANGES = Analysis("stored_changes", filters=_FILTERS, otherwise="computed_changes")
_RELEASE = {"version": "version", "source": "source", "snapshot": "snapshot_id"}
_TO_PARAMETER = PageLink("parameter", param="param", **_RELEASE)
_DIFFER = "internal.comparable_value(old_default) <> internal.comparable_value(new_default)"

PAGE = Page(
    path="compare",
    title="Compare",
    lead="Two releases of a library show what an upgrade changes, and two libraries show how their "
    "conventions differ.",
    menu=(40, "Compare"),
    controls=(
        Dropdown("old", "From", _SNAPSHOTS, "snapshot_id", "{label}"),
        Dropdown("new", "To", _SNAPSHOTS, "snapshot_id", "{label}"),
    ),
    scope="{pair_label}",
    filters=(*_FILTERS, "library"),  # the library only chooses the snapshots that are not given
    implied=Analysis("snapshot_pair"),
    in_report=Analysis("snapshot_pair", columns="old, new", where="is_upgrade"),
    panels=(
        common.counts_by(
            "change",
            "kinds",
            "What changed",
            _CHANGES,
            note="The bars count {of_n:change}. A change that affects several aliases counts once.",
            empty="There are no differences between these two snapshots.",
        ),
        common.counts_by(
            "severity",
            "severities",
            "Changes by severity",
            _CHANGES,
            glossary={
                "breaking": "A call that worked now fails.",
                "silent": "The call still runs, but may behave differently.",
                "info": "The change is harmless, or the loaded data does not prove it.",
            },
        ),
        common.counts_by(
            "bump",
            "bumps",
            "Version bump needed",
            replace(_CHANGES, where="bump IS NOT NULL"),
            order_by="bump",
            note="By semantic versioning, the new release needs at least the largest bump that a "
            "change needs. Changes that are not proven are left out.",
            glossary={
                "major": "Existing code may fail or behave differently.",
                "minor": "Something was added or deprecated.",
                "patch": "Callers are not affected.",
            },
        ),
        common.counts_by(
            "deprecated_first",
            "removals",
            "Were removals deprecated first?",
            replace(_CHANGES, where="deprecated_first IS NOT NULL"),
            note="Only the old release is checked, and not those between the two.",
            glossary={
                "yes": "The old release has a deprecation notice.",
                "no": "The old release has no notice that sigmart can read.",
                "unknown": "The input does not show whether there was a notice.",
            },
        ),
        Panel(
            "rows",
            "Changes, most severe first",
            _CHANGES,
            DataTable(
                (
                    *("severity", "name", "change", "param:Parameter", "old:Was", "new:Now"),
                    *("remarks:Note", "location"),
                ),
                {"name": PageLink("callable", name="name", **_RELEASE)},
                aliases={"name": "names", "param": "params"},
            ),
            note="The location of a removed name is in the old release.",
        ),
        Panel(
            "shares",
            "Required or optional?",
            Analysis("compared_shares"),
            StackedBars(
                "label", "params", "of {params}", parts=common.KINDS_OF_DEFAULT, as_shares=True
            ),
            note="Each bar divides the named public parameters of one snapshot by kind of default.",
            empty="A comparison needs two different snapshots. You can add a release with "
            "`sigmart run NAME==VERSION`.",
        ),
        Panel(
            "usual",
            "Parameters whose usual default differs",
            Analysis("compared_params", where=_DIFFER),
            DataTable(
                (
                    "param:Parameter",
                    "old_default:From: usual default",
                    "old_agreeing:From: used by",
                    "new_default:To: usual default",
                    "new_agreeing:To: used by",
                ),
                {"param": _TO_PARAMETER},
                max_rows=10,
            ),
            note="The usual default is the one used by more than half of the callables that have "
            "a default for the parameter. None is not counted.",
        ),
        Panel(
            "ranking",
            "Parameters whose share differs most",
            Analysis("compared_params", order_by="abs(share_change) DESC, param"),
            DataTable(
                (
                    "param:Parameter",
                    "old_callables:From: callables",
                    "old_share:From: share",
                    "new_callables:To: callables",
                    "new_share:To: share",
                    "share_change",
                ),
                {"param": _TO_PARAMETER},
                max_rows=10,
            ),
            is_lookup=True,
            note="The table counts the callables that take each parameter. A share is a fraction "
            "of that snapshot's public callables.",
        ),
    ),
)
