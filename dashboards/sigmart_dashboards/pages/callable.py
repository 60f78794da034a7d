"""The signature, default history and public names of one callable."""

from sigmart_dashboards.charts import DataTable, Signatures, Timeline
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

PAGE = Page(
    path="callable",
    title="`{name}`",
    lead="This page shows the signature, how common its defaults are, and how they have changed.",
    parent="parameters",
    required_key="name",
    controls=(common.RELEASE, common.SOURCE),
    implied=Analysis("callable_snapshot", columns="found_library AS library"),
    panels=(
        Panel(
            "signatures",
            "Signature",
            Analysis("callable_params"),
            Signatures(common.TO_PARAMETER),
            note=f"It is defined in `{{module}}`. {common.FROM_SNAPSHOT}",
            empty="No signature is loaded under this name. It may be a module or a variable, "
            "or belong to another release. The Parameters page searches all names.",
        ),
        Panel(
            "timeline",
            "Defaults by release",
            Analysis("default_timeline"),
            Timeline(common.TO_PARAMETER),
            note="An arrow marks a change. Parameters that changed come first.",
            empty="There is no timeline, because this callable has no parameters or is in fewer "
            "than two loaded releases. Load another release with `sigmart run NAME==VERSION`.",
        ),
        Panel(
            "params",
            "Parameters",
            Analysis("callable_params", where="param IS NOT NULL"),
            DataTable(
                (
                    "param:Parameter",
                    "default",
                    "effective:Effective default",
                    "documented",
                    "annotation",
                    "kind",
                    "share_alike:Same default",
                    "of_callables:Of callables",
                ),
                {"param": common.TO_PARAMETER},
                max_rows=25,
            ),
            note="Same default is the share of the library's callables with this parameter that "
            "use the same default.",
            empty=None,
        ),
        Panel(
            "names",
            "Public names",
            Analysis("callable_names"),
            DataTable(
                ("public_name:Name", "relation"), {"public_name": common.TO_CALLABLE}, max_rows=8
            ),
            note="All of these names resolve to this signature.",
            empty=None,
        ),
    ),
)
