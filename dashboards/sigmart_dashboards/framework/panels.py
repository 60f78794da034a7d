"""Renders one panel: its title and note, and its chart or a message."""

from dataclasses import dataclass

from sigmart_dashboards.framework.declarations import Panel
from sigmart_dashboards.framework.formatting import Row, render_template
from sigmart_dashboards.framework.links import PanelContext
from sigmart_dashboards.framework.markup import Element, Node, tag
from sigmart_dashboards.framework.query_cache import ResultPage, SelectStatement, Statement
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.schema.sql_catalog import sql_files


@dataclass(frozen=True)
class LoadedPanel:
    """A panel with the outcome of its query: rows, an error, or None if it is still loading."""

    panel: Panel
    context: PanelContext
    statement: Statement
    outcome: ResultPage | SigmartError | None  # None while the query is still running
    scope: str = ""  # says which data the panel shows
    is_filtered_out: bool = False  # it would have rows without the page's filters

    @property
    def has_rows(self) -> bool:
        """Whether the query returned enough rows to draw the chart."""
        return (
            isinstance(self.outcome, ResultPage) and self.outcome.total >= self.panel.chart.min_rows
        )

    def render_sql(self, *more: Node) -> Element:
        """Render the panel's query, with the path and summary of the SQL file that it reads."""
        about = None
        if isinstance(self.statement, SelectStatement):
            file = sql_files()[self.statement.relation.partition("(")[0].removeprefix("internal.")]
            about = tag("p", tag("code", f"sql/{file.path}"), f": {file.summary}")
        return tag("details", tag("summary", "SQL"), tag("pre", self.statement.text), about, more)

    def render(self, tools: Node | None, footer: Node | None) -> Element:
        """Render the panel, with `tools` in its header and `footer` below its content."""
        values: Row = self.context.full_state
        if isinstance(self.outcome, SigmartError):
            body: Node = tag("p.notice.failure", render_error(self.outcome), role="alert")
        elif self.outcome is None:
            body = tag("p.notice.pending", "Loading…", role="status")
        elif self.has_rows:
            values = {**values, **self.outcome.records[0]}
            body = self.panel.chart.draw(self.outcome, self.context)
        elif text := self.context.setting("find"):
            body = tag("p.notice", render_template("No row contains `{text}`.", {"text": text}))
        elif self.is_filtered_out:
            body = tag("p.notice", "The filters leave nothing to show here. Remove one.")
        else:
            body = tag("p.notice", render_template(self.panel.empty or "", values))
        note = (
            tag("p.note", render_template(self.panel.note, values))
            if self.has_rows and self.panel.note
            else None
        )
        title = tag("h2", render_template(self.panel.title, values))
        scope = tag("p.scope", self.scope) if self.scope else None
        heading = tag("header", tag("", title, scope, note), tools)
        style = f"panel.{type(self.panel.chart).__name__.lower()}-panel"
        return tag(
            f"section.{style}.{'wide' * self.panel.is_wide}",
            heading,
            body,
            footer,
            data_panel=self.panel.name,
        )


def render_error(error: SigmartError) -> list[Node]:
    """Render an error. Only the remedy is a template, because the cause may quote user input."""
    return [f"{error.subject}: {error.cause.rstrip('.')}. ", *render_template(error.remedy, {})]
