"""The signature, default history and public names of one callable."""

from dataclasses import replace

from sigmart_dashboards.charts import Card, Cards, DataTable, Signatures, Timeline
from sigmart_dashboards.framework.declarations import Dropdown, Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_TO_PARAMETER = PageLink("parameter", param="param", version="version")
_HAVING_NAME = Analysis("callable_releases", where="has_name")
_NOTICES = Cards(
    "kind",
    {
        "removed": Card(
            "Removed", "It was {text}", "No later release has it. Its last loaded one is {version}."
        ),
        "missing": Card(
            "Gone",
            "No later release has it",
            "Its last loaded release is {version}. The code of the next does not define it.",
        ),
        "absent": Card("Absent", "{version} does not have it", "{text}."),
        "deprecated": Card("Deprecated", "It is deprecated in {version}", "{text}"),
        "summary": Card("What it does", "{text}", ""),
    },
)

PAGE = Page(
    path="callable",
    title="`{name}`",
    lead="Here are the signature, how common its defaults are, and how they have changed.",
    parent="parameters",
    required_key="name",
    controls=(
        Dropdown(
            "version",
            "Release",
            Analysis("callable_releases", where="NOT is_supplement"),
            "version",
            "{release}",
            "Newest that has it",
            resets=("source", "snapshot"),
        ),
        replace(common.SOURCE, options=_HAVING_NAME),
        replace(common.INPUT, options=_HAVING_NAME, resets=("source",)),
    ),
    scope="{found_release}",
    implied=Analysis("callable_release"),
    panels=(
        Panel("notices", "About", Analysis("callable_notices"), _NOTICES),
        Panel(
            "signatures",
            "Signature",
            Analysis("callable_params"),
            Signatures(_TO_PARAMETER),
            note="It is defined in `{module}`.",
            empty="No signature is known for this name. It may be a module or a variable.",
        ),
        Panel(
            "timeline",
            "Defaults by release",
            Analysis("default_timeline"),
            Timeline(PageLink("parameter", param="param", version="last_release")),
            note="An arrow marks a change that a caller can notice. Such parameters come first.",
            scope=common.ALL_RELEASES,
            empty="There is no timeline, because this callable has no parameters or is in fewer "
            "than two loaded releases. Load another release with `sigmart run NAME==VERSION`.",
        ),
        Panel(
            "default_changes",
            "When defaults changed",
            Analysis("callable_changes"),
            DataTable(
                ("param:Parameter", "old:Was", "new:Now", "changed", "changed_at:Date", "evidence"),
                max_rows=10,
            ),
            note="Unless a change is in one release, its date is an estimate. "
            "`sigmart show NAME --param PARAM --exact` finds the release.",
            scope=common.ALL_RELEASES,
        ),
        Panel(
            "params",
            "Parameters",
            Analysis("callable_params", where="param IS NOT NULL"),
            DataTable(
                (
                    "param:Parameter",
                    "signature:Overload",
                    "keyword_from:Keyword from",
                    "default",
                    "effective:Effective default",
                    "effective_when:Applies if",
                    "setting",
                    "documented",
                    "annotation",
                    "choices:Accepts",
                    "description",
                    "share_alike:Same default",
                    "of_callables:Of callables",
                ),
                {"param": _TO_PARAMETER},
                max_rows=25,
            ),
            note="Same default is the share of the library's callables with this parameter that "
            "use the same default.",
        ),
        Panel(
            "names",
            "Public names",
            Analysis("callable_names"),
            DataTable(
                ("public_name:Name", "relation"), {"public_name": common.TO_CALLABLE}, max_rows=8
            ),
            note="All of these names resolve to this signature.",
        ),
    ),
)
