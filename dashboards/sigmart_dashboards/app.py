"""One page: the commonest parameters, and the defaults of the one that is clicked."""

import html as markup
from typing import Any

from dash import Dash, Input, Output, dcc, html

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home
from sigmart_warehouse.query import Query

# Plotly's Share button would upload the chart.
_CONFIG: Any = {"showSendToCloud": False, "displaylogo": False}


def create_app(home: Home) -> Dash:
    app = Dash(__name__, title="sigmart")
    app.server.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    def layout() -> html.Main:
        try:
            rows = Query.named("commonest_params").rows(home).records()[:20]
        except SigmartError as error:
            return html.Main(str(error))
        bars = [(f"{r['param']} ({r['library']})", r["callables"], r) for r in rows]
        ranking = dcc.Graph(id="params", figure=_bars("Commonest parameters", bars), config=_CONFIG)
        charts = [ranking, dcc.Graph(id="defaults", config=_CONFIG)]
        return html.Main(
            [html.H1("sigmart"), html.Div(charts, style={"display": "flex", "flexWrap": "wrap"})],
            style={"fontFamily": "sans-serif"},
        )

    app.layout = layout

    @app.callback(
        Output("defaults", "figure"), Input("params", "clickData"), Input("params", "figure")
    )
    def show_defaults(click: dict[str, Any] | None, ranking: dict[str, Any]) -> dict[str, Any]:
        chosen = [click["points"][0]["customdata"]] if click else ranking["data"][0]["customdata"]
        if not chosen:
            return _bars("No parameters are loaded", [])
        param, library = chosen[0]["param"], chosen[0]["library"]
        rows = Query.named("param_defaults", param=param, library=library).rows(home).records()
        bars = [(row["value"] or f"({row['state']})", row["callables"], row) for row in rows[:20]]
        return _bars(f"Defaults of {param}", bars)

    return app


def _bars(title: str, bars: list[tuple[str, int, dict[str, Any]]]) -> dict[str, Any]:
    # Plotly renders tags in labels.
    trace = {
        "type": "bar",
        "orientation": "h",
        "y": [markup.escape(label, quote=False) for label, _, _ in bars],
        "x": [count for _, count, _ in bars],
        "customdata": [row for _, _, row in bars],
    }
    layout = {
        "title": {"text": markup.escape(title, quote=False)},
        "xaxis": {"title": {"text": "public callables"}},
        "yaxis": {"type": "category", "autorange": "reversed", "automargin": True},
        "height": 600,
        "width": 600,
    }
    return {"data": [trace], "layout": layout}
