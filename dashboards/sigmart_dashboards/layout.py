"""The layout of the interactive app: the menu, the controls and each panel's search and footer."""

from collections.abc import Iterator, Sequence

from sigmart_dashboards.charts import DataTable, PagedChart
from sigmart_dashboards.framework.declarations import ONE_RELEASE, Dropdown, Page, TextInput
from sigmart_dashboards.framework.formatting import format_cell, render_template
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.markup import Element, Node, tag
from sigmart_dashboards.framework.panels import LoadedPanel, render_error
from sigmart_dashboards.framework.queries import SCOPE, State
from sigmart_dashboards.framework.query_cache import QueryCache, QuerySession, ResultPage
from sigmart_dashboards.framework.scope import NotLoaded
from sigmart_dashboards.framework.views import PageView, require_snapshots
from sigmart_dashboards.pages import all_pages, resolve_url
from sigmart_warehouse.core.errors import SigmartError


def render_screen(query_cache: QueryCache, url: str, *, wait: bool = True) -> Element:
    """Render everything that the browser shows for a URL.

    If `wait` is false, slow panels whose rows are not cached yet get a loading placeholder.
    """
    page, state = resolve_url(url)
    if page is None:
        body, state = _message("Page not found", ["Choose a page from the menu."]), {}
    else:
        with query_cache.session() as session:
            body, state = _page_or_error(page, state, session, wait)
    main = tag("main", body, id="main", tabindex="-1", data_address=url)
    return tag("", _header(page, state), main)


def _page_or_error(
    page: Page, state: State, session: QuerySession, wait: bool
) -> tuple[list[Node], State]:
    """Return the content, and the state that the menu's links keep."""
    try:
        require_snapshots(session)
        view = PageView(page, state, session, build_url).with_defaults()
        body: list[Node] = [
            tag("h1", view.heading()),
            tag("p.lead", render_template(page.lead, view.full_state)),
            _controls(view),
            tag(
                ".panels",
                (panel.render(_search(panel), _footer(panel)) for panel in view.panels(wait=wait)),
            ),
        ]
    except NotLoaded as error:
        return _message("Not loaded", [tag("span.notice.unknown-scope", render_error(error))]), {}
    except SigmartError as error:
        text = [*render_error(error), " Then reload this page."]
        return _message("Nothing to show yet", text), {}
    return body, {**view.implied, **view.state} if page.parent else view.state


def _message(title: str, text: list[Node]) -> list[Node]:
    return [tag("h1", title), tag("p.lead", text)]


def _header(current: Page | None, state: State) -> Element:
    selected = current and (current.path if current.parent is None else current.parent)
    links = (
        tag(
            "a",
            page.menu[1],
            href=build_url(path, {key: state.get(key) for key in _kept_keys(current, page)}),
            aria_current="page" if path == selected else None,
        )
        for path, page in all_pages().items()
        if page.menu
    )
    is_results = current is not None and current.path == "search"
    box = tag(
        "input",
        name="q",
        id="search",
        value=state.get("q", "") if is_results else "",
        placeholder="Search all libraries",
    )
    search = tag("label", tag("span.unseen", "Search all libraries"), box)
    return tag(
        "header.masthead",
        tag("a.skip", "Skip to the content", href="#main"),
        tag("a.brand", "sigmart", tag("span", "(*)", aria_hidden="true"), href="/"),
        tag("nav", links, aria_label="Pages"),
        tag("form.search", search, action="/search", role="search"),
    )


def _kept_keys(current: Page | None, target: Page) -> Sequence[str]:
    """A menu link keeps the library, and the release too if both pages show one release."""
    if target.scope == ONE_RELEASE and current and current.scope == ONE_RELEASE:
        return SCOPE
    return () if "library" in target.ignores else ("library",)


def _controls(view: PageView) -> Element:
    """Render the page's controls as a form. `navigation.js` copies its fields into the URL."""
    fields = [
        _dropdown(view, control) if isinstance(control, Dropdown) else _text(view, control)
        for control in view.page.controls
    ]
    texts = [control for control in view.page.controls if isinstance(control, TextInput)]
    button = [
        tag("button.button.primary", text.action, type="submit", id="submit") for text in texts[:1]
    ]
    return tag("form.controls", fields, button, _chips(view.page, view.state))


def _dropdown(view: PageView, dropdown: Dropdown) -> Element | None:
    options = view.options(dropdown)
    selected = (view.full_state if dropdown.empty_label is None else view.state).get(
        dropdown.key, ""
    )
    if selected and selected not in options:
        options[selected] = selected
    if dropdown.empty_label is not None:
        if len(options) < 2 and not selected:
            return None
        options = {"": dropdown.empty_label, **options}
    if not options:
        return None
    select = tag(
        "select",
        (
            tag("option", text, value=value, selected="selected" if value == selected else None)
            for value, text in options.items()
        ),
        name=dropdown.key,
        id=f"control-{dropdown.key}",
        data_resets=" ".join(
            key for key in (*dropdown.resets, *view.page.filters) if key != dropdown.key
        ),
    )
    return tag("label", tag("span", dropdown.label), select)


def _text(view: PageView, text: TextInput) -> Element:
    field = tag(
        "textarea" if text.is_code_block else "input",
        name=text.key,
        id=f"control-{text.key}",
        value=view.full_state.get(text.key, ""),
        placeholder=text.example,
    )
    return tag("label.block" if text.is_code_block else "label", tag("span", text.label), field)


def _chips(page: Page, state: State) -> Iterator[Element]:
    for key in page.filters:
        if key in state and key not in {control.key for control in page.controls}:
            others = {k: v for k, v in state.items() if k != key and not k.endswith(".page")}
            value = format_cell(key, state[key])
            yield tag(
                "a.chip",
                f"{key.replace('_', ' ')}: ",
                tag(f"span.{value.style}", value.text),
                tag("span.cross", "\N{MULTIPLICATION SIGN}", aria_hidden="true"),
                href=build_url(page.path, others),
                title="Remove this filter",
            )


def _search(loaded: LoadedPanel) -> Element | None:
    """Render the active filters and the search box above a chart."""
    chart, context = loaded.panel.chart, loaded.context
    if not isinstance(chart, PagedChart) or not chart.searched:
        return None
    is_rows = isinstance(chart, DataTable) and context.panel == "rows"
    chips = list(_chips(all_pages()[context.path], context.state)) if is_rows else []
    total = loaded.outcome.total if isinstance(loaded.outcome, ResultPage) else 0
    field = None
    if total > chart.max_rows or context.setting("find"):
        label = "Find in these rows" if isinstance(chart, DataTable) else "Find in this chart"
        box = tag(
            "input",
            name=f"{context.panel}.find",
            id=f"{context.panel}-find",
            value=context.setting("find") or "",
            placeholder=label,
        )
        field = tag("label", tag("span.unseen", label), box)
    return tag("form.tools", chips, field)


def _footer(loaded: LoadedPanel) -> Element | None:
    if not isinstance(loaded.outcome, ResultPage):
        return None
    context = loaded.context
    downloads = (
        tag(
            "a",
            kind.upper(),
            href=build_url(
                f"download/{context.panel}.{kind}", {**context.state, "from": f"/{context.path}"}
            ),
            download="download",
            title=f"Download the rows as {kind.upper()}",
        )
        for kind in ("csv", "json")
    )
    cut = f"The first {loaded.outcome.total:,} rows only:" if loaded.outcome.rows.is_cut else None
    console = tag("a", "Open in the console", href=build_url("sql", {"q": loaded.statement.text}))
    return tag("footer", loaded.render_sql(console), tag("span.downloads", cut, downloads))
