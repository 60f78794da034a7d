"""Inconsistencies within a release."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Filter, Page, Panel, To
from sigmart_dashboards.drawings import Bars, Table
from sigmart_dashboards.sources import Analysis, Counts

_FILTERS = ("rule", "param")
_FINDINGS = Analysis("audit_findings", filters=_FILTERS)

PAGE = Page(
    path="audit",
    title="Where {library} disagrees with itself",
    lead="The findings of `sigmart audit`. Each is a lead with its evidence: some will be "
    "deliberate.",
    menu=(50, "Audit"),
    controls=(common.LIBRARY, common.RELEASE, common.SOURCE),
    filters=_FILTERS,
    in_report=Analysis("report_libraries"),
    panels=(
        Panel(
            "rules",
            "By rule",
            Counts(_FINDINGS, ("rule",)),
            Bars("rule", "n", link=Filter(rule="rule"), glossary=common.rule_summaries("audits")),
            note="{of_n:finding}.",
            empty="The audit finds nothing here. It sees most in source code: load a release with "
            "`sigmart run NAME==VERSION`.",
            is_wide=False,
            is_slow=True,
        ),
        Panel(
            "params",
            "By parameter",
            Counts(_FINDINGS, ("param",)),
            Bars("param", "n", link=Filter(param="param"), most=10),
            empty=None,
            is_wide=False,
            is_slow=True,
        ),
        Panel(
            "rows",
            "Findings, the strongest first",
            _FINDINGS,
            Table(
                ("severity", "name:Callable", "param:Parameter", "rule", "evidence"),
                {"name": To("callable", name="name"), "param": common.TO_PARAMETER},
                most=10,
            ),
            empty=None,
            is_slow=True,
        ),
    ),
)
