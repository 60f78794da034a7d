"""The read-only SQL console."""

from sigmart_dashboards.declarations import Page, Panel, Text, To
from sigmart_dashboards.drawings import Table
from sigmart_dashboards.sources import Analysis, State
from sigmart_warehouse.query.query import Query

MOST_SECONDS = 10
MOST_ROWS = 10_000


class _Typed:
    def statement(self, state: State) -> Query | None:
        if "q" not in state:
            return None
        return Query(state["q"], max_seconds=MOST_SECONDS, max_rows=MOST_ROWS)


PAGE = Page(
    path="sql",
    title="SQL console",
    lead=f"Read-only, and limited to {MOST_SECONDS} seconds and {MOST_ROWS:,} rows. "
    "The address holds the query, so you can bookmark it.",
    menu=(80, "SQL"),
    controls=(
        Text(
            "q",
            "Query (Ctrl+Enter runs it)",
            "SELECT public_name, param, value FROM api WHERE has_default",
            action="Run",
            is_code_block=True,
        ),
    ),
    panels=(
        Panel("result", "Result", _Typed(), Table(most=20), empty="The query gave no rows."),
        Panel(
            "tables",
            "What you can ask",
            Analysis("console_examples"),
            Table(("name", "description"), {"name": To("sql", q="example")}, most=12),
            note="Click a name to run an example. `api` is the table to start from.",
            is_help=True,
        ),
    ),
)
