"""The changes that the newest releases announce."""

from dataclasses import replace

from sigmart_dashboards.charts import Bars, DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import FilterLink, PageLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_FILTERS = ("change", "announced_by", "planned_for")
_CHANGES = Analysis("upcoming_rows", filters=_FILTERS)

PAGE = Page(
    path="upcoming",
    title="What is coming in {library}",
    lead="Warnings, decorators and docstrings announce these changes for a later release.",
    menu=(44, "Upcoming"),
    controls=(common.ANY_LIBRARY, common.RELEASE),
    filters=_FILTERS,
    in_report=({},),
    panels=(
        common.counts_by(
            "change",
            "kinds",
            "What will change",
            _CHANGES,
            note="The bars count {of_n:announcement}.",
            glossary={
                "default_changed": "A call that omits the argument will behave differently.",
                "name_removed": "A function, class, method or module will go.",
                "param_removed": "A parameter will go.",
                "value_removed": "A parameter will no longer accept a value.",
            },
        ),
        Panel(
            "releases",
            "Planned for",
            GroupCounts(
                replace(_CHANGES, where="planned_for <> 'not stated'"),
                ("announced_by", "planned_for"),
                "announced_by AS library",
            ),
            Bars(
                "planned_for",
                "n",
                link=FilterLink(announced_by="announced_by", planned_for="planned_for"),
                max_rows=8,
            ),
            note="The bars count the announcements that name a release.",
            is_wide=False,
        ),
        Panel(
            "rows",
            "Announcements, changes of defaults first",
            _CHANGES,
            DataTable(
                (
                    *("name", "param:Parameter", "change", "old:Now", "new:Then"),
                    *("planned_for", "message"),
                ),
                {"name": PageLink("callable", name="name", version="version")},
                max_rows=10,
                aliases={"name": "names"},
            ),
            note="For a removal, Then is the replacement.",
            empty="No announcement of a coming change was found.",
            dumps_lack="Catalogs and mypy caches contain few or none.",
        ),
    ),
)
