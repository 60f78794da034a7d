"""The dashboard's pages. Every module here except `common` defines one, named PAGE."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from urllib.parse import parse_qs, urlsplit

from sigmart_dashboards.framework.declarations import Page
from sigmart_dashboards.framework.queries import State


@cache
def all_pages() -> dict[str, Page]:
    """Return the pages by path, in menu order. Each page is followed by its child pages."""
    names = (module.name for module in iter_modules(__path__) if module.name != "common")
    modules = (import_module(f"{__name__}.{name}") for name in names)
    pages = {module.PAGE.path: module.PAGE for module in modules}

    def menu_order(page: Page) -> tuple[int, bool]:
        menu_page = page if page.parent is None else pages[page.parent]
        return menu_page.menu[0] if menu_page.menu else 0, page.parent is not None

    return {page.path: page for page in sorted(pages.values(), key=menu_order)}


def resolve_url(url: str) -> tuple[Page | None, State]:
    """Return the page and the state that a URL refers to, ignoring its host.

    The page is None if there is no such page.
    """
    try:
        parts = urlsplit(url)
    except ValueError:
        return None, {}
    # Check boxes repeat their key.
    given = {key: ",".join(values).strip() for key, values in parse_qs(parts.query).items()}
    state = {key: value for key, value in given.items() if value}
    page = all_pages().get(parts.path.strip("/"))
    if page and "libraries" in page.keys and "," in state.get("library", ""):
        state["libraries"] = state.pop("library")
    if page and page.required_key and page.required_key not in state:
        page = all_pages()[page.parent or ""]
    return page, state
