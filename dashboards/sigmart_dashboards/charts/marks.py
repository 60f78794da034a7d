"""The element that every bar, dot and card is made of."""

from sigmart_dashboards.framework.formatting import Row
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, link_or_span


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
