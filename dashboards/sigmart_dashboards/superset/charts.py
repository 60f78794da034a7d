"""The bundle's charts, arranged in dashboard rows. Each one counts rows of a view in sql/bi."""

from typing import Any, NamedTuple

Json = dict[str, Any]

_RELEASE = ("library", "standing", "version")
_ONE_PARAM = (*_RELEASE, "param")


class SupersetChart(NamedTuple):
    """One chart of the Superset dashboard, with the view that it reads."""

    title: str
    view: str
    params: Json
    width: int  # in grid columns, out of 12
    filters: tuple[str, ...] = _RELEASE  # the columns of the dashboard's filters that apply to it


def _total(caption: str) -> Json:
    return {
        "viz_type": "big_number_total",
        "metric": "count",
        "subtitle": caption,
        "y_axis_format": ",d",
    }


def _bars(by: str, **more: object) -> Json:
    return {
        "viz_type": "echarts_timeseries_bar",
        "x_axis": by,
        "xAxisForceCategorical": True,
        "metrics": ["count"],
        "groupby": [],
        "row_limit": 15,
        "order_desc": True,
        "x_axis_sort": "count",
        "x_axis_sort_asc": False,
        "xAxisLabelRotation": 45,
        "xAxisLabelInterval": "0",
        "show_value": True,
        "show_legend": False,
        "y_axis_format": ",d",
        **more,
    }


def _over_time(metric: str, **more: object) -> Json:
    return {
        "viz_type": "echarts_timeseries_bar",
        "x_axis": "changed_at",
        "time_grain_sqla": "P1Y",
        "x_axis_time_format": "%Y",
        "metrics": [metric],
        "groupby": ["library"],
        "row_limit": 10000,
        "show_value": True,
        "y_axis_format": ",d",
        **more,
    }


def _table(*by: str, metrics: tuple[str, ...] = ("count",), **more: object) -> Json:
    return {
        "viz_type": "table",
        "query_mode": "aggregate",
        "groupby": list(by),
        "metrics": list(metrics),
        "order_desc": True,
        "row_limit": 1000,
        "allow_render_html": False,
        **more,
    }


def _where(condition: str) -> Json:
    return {
        "adhoc_filters": [{"expressionType": "SQL", "clause": "WHERE", "sqlExpression": condition}]
    }


_SHARED_NAMES = _where("param_rank <= 12")
_AGREEMENT = {
    "viz_type": "heatmap_v2",
    "x_axis": "library",
    "groupby": "param",
    "metric": "agreement",
    "row_limit": 10000,
    "sort_x_axis": "alpha_asc",
    "sort_y_axis": "alpha_desc",
    "normalize_across": "heatmap",
    "linear_color_scheme": "blues",
    "xscale_interval": 1,
    "yscale_interval": 1,
    "show_values": True,
    "show_percentage": False,
    "y_axis_format": ",d",
    **_SHARED_NAMES,
}
_NUMBERS = {
    "viz_type": "box_plot",
    "columns": ["public_name"],
    "groupby": ["library"],
    "metrics": ["exponent"],
    "whiskerOptions": "Min/max (no outliers)",
    "row_limit": 10000,
    "y_axis_title": "Power of ten",
    "y_axis_title_margin": 30,
    **_where("number > 0 AND isfinite(number)"),
}

ROWS = (
    (
        SupersetChart(
            "Percentage of callables that have the commonest default",
            "bi_defaults",
            _AGREEMENT,
            7,
            ("reading",),
        ),
        SupersetChart(
            "Commonest default in each library",
            "bi_defaults",
            _table(
                "param", "library", metrics=("count", "commonest", "agreement"), **_SHARED_NAMES
            ),
            5,
            ("reading",),
        ),
    ),
    (
        SupersetChart(
            "Numbers of the chosen parameter in each library",
            "bi_defaults",
            _NUMBERS,
            12,
            ("reading", "param"),
        ),
    ),
    (
        SupersetChart(
            "Callables", "bi_callables", _total("public callables, each counted once"), 4
        ),
        SupersetChart("Parameters", "bi_params", _total("named parameters of those callables"), 4),
        SupersetChart(
            "Callables with the parameter",
            "bi_params",
            _total("callables take the chosen parameter"),
            4,
            _ONE_PARAM,
        ),
    ),
    (
        SupersetChart(
            "Defaults of the chosen parameter", "bi_params", _bars("default_label"), 7, _ONE_PARAM
        ),
        SupersetChart(
            "Count of each default",
            "bi_params",
            _table("default_label", percent_metrics=["count"]),
            5,
            _ONE_PARAM,
        ),
    ),
    (
        SupersetChart(
            "Callables that take the chosen parameter",
            "bi_params",
            _table(
                "library",
                "public_name",
                "default_label",
                "annotation",
                metrics=(),
                include_search=True,
            ),
            12,
            _ONE_PARAM,
        ),
    ),
    (
        SupersetChart("Most common parameters", "bi_params", _bars("param"), 7),
        SupersetChart(
            "Required or optional",
            "bi_params",
            _table("default_kind", percent_metrics=["count"]),
            5,
        ),
    ),
    (
        SupersetChart(
            "Signature lengths",
            "bi_callables",
            _bars(
                "params",
                row_limit=200,
                x_axis_sort="params",
                x_axis_sort_asc=True,
                xAxisLabelRotation=0,
            ),
            7,
        ),
        SupersetChart(
            "Parameters with the most different defaults",
            "bi_params",
            _table("library", "param", metrics=("different_values",), row_limit=50),
            5,
        ),
    ),
    (
        SupersetChart(
            "Breaking changes per year",
            "bi_changes",
            _over_time("breaking"),
            4,
            ("library",),
        ),
        SupersetChart(
            "Changed defaults per year",
            "bi_changes",
            _over_time("default_changes"),
            4,
            ("library",),
        ),
        SupersetChart(
            "Changes in each release",
            "bi_changes",
            _table("library", "changed_in", metrics=("breaking", "default_changes")),
            4,
            ("library",),
        ),
    ),
    (
        SupersetChart(
            "Defaults of the chosen parameter over time",
            "bi_params",
            _over_time(
                "exported",
                x_axis="released_at",
                time_grain_sqla=None,
                x_axis_time_format="%Y-%m",
                groupby=["default_label"],
                stack="Stack",
                limit=8,
                show_value=False,
            ),
            12,
            ("library", "param"),
        ),
    ),
)

METRICS = {
    "bi_changes": {
        "count": ("Changes", "count(*)"),
        "breaking": ("Breaking changes", "count(CASE WHEN severity = 'breaking' THEN 1 END)"),
        "default_changes": (
            "Changed defaults",
            "count(CASE WHEN severity = 'silent' AND change = 'default_changed' THEN 1 END)",
        ),
    },
    "bi_defaults": {
        "count": ("Known defaults", "count(*)"),
        "commonest": ("Commonest", "mode(value ORDER BY value)"),
        "agreement": (
            "Agreeing (%)",
            "round(100 * list_max(map_values(histogram(value))) / count(*))",
        ),
        "exponent": ("Power of ten", "max(log10(number))"),
    },
    "bi_callables": {"count": ("Callables", "count(*)")},
    "bi_params": {
        "count": ("Uses", "count(*)"),
        "exported": ("Uses in the API", "count(CASE WHEN is_exported IS NOT false THEN 1 END)"),
        "different_values": (
            "Different values",
            "count(DISTINCT CASE WHEN default_kind = 'value' THEN default_label END)",
        ),
    },
}
