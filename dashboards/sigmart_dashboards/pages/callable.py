"""One callable."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Page, Panel
from sigmart_dashboards.drawings import Signatures, Table, Timeline
from sigmart_dashboards.sources import Analysis

PAGE = Page(
    path="callable",
    title="`{name}`",
    lead="Its signature, how usual its defaults are, and how they have changed.",
    under="parameters",
    needs="name",
    controls=(common.RELEASE, common.SOURCE),
    implied=Analysis("callable_snapshot", columns="found_library AS library"),
    panels=(
        Panel(
            "signatures",
            "Signature",
            Analysis("callable_params"),
            Signatures(common.TO_PARAMETER),
            note=f"Defined in `{{module}}`. {common.FROM_SNAPSHOT}",
            empty="No signature is loaded under this name. It may be a module or a variable, "
            "or belong to another release. The Parameters page searches all names.",
        ),
        Panel(
            "timeline",
            "Defaults over the releases",
            Analysis("default_timeline"),
            Timeline(common.TO_PARAMETER),
            note="An arrow marks a change. Parameters that changed come first.",
            empty="A timeline needs parameters, and two releases that have this callable. "
            "Load another with `sigmart run NAME==VERSION`.",
        ),
        Panel(
            "params",
            "Parameters",
            Analysis("callable_params", where="param IS NOT NULL"),
            Table(
                (
                    "param:Parameter",
                    "default",
                    "effective:In effect",
                    "documented",
                    "annotation",
                    "kind",
                    "share_alike:Same default",
                    "of_callables:Of callables",
                ),
                {"param": common.TO_PARAMETER},
                most=25,
            ),
            note="Same default: the share of the library's callables with this parameter that "
            "choose the same.",
            empty=None,
        ),
        Panel(
            "names",
            "Public names",
            Analysis("callable_names"),
            Table(("public_name:Name", "relation"), {"public_name": common.TO_CALLABLE}, most=8),
            note="Every name that reaches this signature.",
            empty=None,
        ),
    ),
)
