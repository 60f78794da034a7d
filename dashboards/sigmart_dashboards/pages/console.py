"""The read-only SQL console."""

from sigmart_dashboards.charts import DataTable, QueryResult
from sigmart_dashboards.framework.declarations import Page, Panel, TextInput
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis, State
from sigmart_warehouse.query.query import Query

MAX_SECONDS = 10
MAX_ROWS = 10_000


class _UserQuery:
    def statement(self, state: State) -> Query | None:
        if "q" not in state:
            return None
        return Query(state["q"], max_seconds=MAX_SECONDS, max_rows=MAX_ROWS)


PAGE = Page(
    path="sql",
    title="SQL console",
    lead=f"Queries are read-only and limited to {MAX_SECONDS} seconds and {MAX_ROWS:,} rows.",
    hint="The URL contains the query, so you can bookmark it.",
    menu=(80, "SQL"),
    scope="",
    controls=(
        TextInput(
            "q",
            "Query (Ctrl+Enter runs it)",
            "SELECT public_name, param, value FROM api WHERE has_default",
            action="Run",
            is_code_block=True,
        ),
    ),
    panels=(
        Panel(
            "result",
            "Result",
            _UserQuery(),
            QueryResult(max_rows=20),
            empty="The query returned no rows.",
        ),
        Panel(
            "tables",
            "Tables and views",
            Analysis("console_examples"),
            DataTable(("name", "description"), {"name": PageLink("sql", q="example")}, max_rows=12),
            note="`api` is the table to start from. Each name leads to an example.",
            is_help=True,
        ),
    ),
)
