"""Inconsistencies within a release."""

from dataclasses import replace

from sigmart_dashboards.charts import DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_FILTERS = ("rule", "param")
_FINDINGS = Analysis("single_audit", filters=_FILTERS, otherwise="audit_findings")

PAGE = Page(
    path="audit",
    title="Inconsistencies in {library}",
    lead="These are the findings of `sigmart audit`, each with its evidence. Some of the "
    "inconsistencies will be deliberate.",
    menu=(58, "Audit"),
    controls=(common.LIBRARY, *common.RELEASE_CONTROLS),
    filters=_FILTERS,
    in_report=Analysis("report_libraries"),
    panels=(
        common.counts_by(
            "rule",
            "rules",
            "By rule",
            _FINDINGS,
            note="The bars count {of_n:finding}.",
            empty="The audit found nothing.",
            dumps_lack="It works best on source code.",
            glossary=common.read_rule_summaries("audits"),
        ),
        common.counts_by(
            "param", "params", "By parameter", replace(_FINDINGS, where="param IS NOT NULL")
        ),
        Panel(
            "rows",
            "Findings, strongest evidence first",
            _FINDINGS,
            DataTable(
                (
                    "severity",
                    "name:Callable",
                    "param:Parameter",
                    "rule",
                    "evidence",
                    "file",
                    "line",
                ),
                {"name": PageLink("callable", name="name"), "param": common.TO_PARAMETER},
                max_rows=10,
            ),
        ),
    ),
)
