"""Elements that several chart types share."""

from sigmart_dashboards.framework.formatting import Row
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, link_or_span, tag
from sigmart_dashboards.framework.query_cache import ResultPage


def render_mark(
    classes: str,
    link: RowLink | None,
    row: Row,
    context: PanelContext,
    *children: Node | None,
    **attributes: str,
) -> Element:
    """Render one bar, dot or card. It is a link if `link` has a target for the row."""
    is_selected = link is not None and link.is_selected(row, context)
    href = link.href(row, context) if link else None
    return link_or_span(
        classes, href, *children, aria_current="true" if is_selected else None, **attributes
    )


def render_truncation_note(result: ResultPage) -> Element | None:
    """Render a note that only the first rows are shown, or return None if all of them are."""
    shown = len(result.rows.values)
    return (
        tag("p.rest", f"The first {shown:,} of {result.total:,}.") if result.total > shown else None
    )
