"""The Jinja environment that renders the app and the report. It escapes every value."""

import jinja2

from sigmart_dashboards.framework import formatting
from sigmart_warehouse.core.formats import as_text, printable

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("sigmart_dashboards"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(
    fill=formatting.fill_template, text=formatting.render_template, cell=formatting.format_cell
)
TEMPLATES.filters.update(
    breakable=formatting.add_break_points,
    grouped=formatting.group_rows,
    percent=formatting.format_percent,
    as_text=as_text,
    printable=printable,
    commas="{:,}".format,
    css_percent="{:.2%}".format,
)
TEMPLATES.tests["numeric"] = formatting.is_number
