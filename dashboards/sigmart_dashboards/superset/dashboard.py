"""The layout and the filters of the bundle's dashboard."""

from collections.abc import Mapping

from sigmart_dashboards.superset.charts import ROWS, Json, SupersetChart

# Superset links a filter to charts by these numbers, and replaces them with its own on import.
_NUMBERS = {chart.title: n for n, chart in enumerate((c for row in ROWS for c in row), start=1)}


def build_layout(chart_uuids: Mapping[str, str]) -> Json:
    """Build Superset's `position` tree, given the UUID of each chart by title."""
    rows = [f"ROW-{index}" for index in range(len(ROWS))]
    nodes = [
        _node("ROOT", "ROOT_ID", [], ["GRID_ID"], {}),
        _node("GRID", "GRID_ID", ["ROOT_ID"], rows, {}),
    ]
    for row, charts in zip(rows, ROWS, strict=True):
        cells = [_cell(chart, chart_uuids[chart.title], row) for chart in charts]
        meta = {"background": "BACKGROUND_TRANSPARENT"}
        nodes += [
            _node("ROW", row, ["ROOT_ID", "GRID_ID"], [cell["id"] for cell in cells], meta),
            *cells,
        ]
    return {"DASHBOARD_VERSION_KEY": "v2", **{node["id"]: node for node in nodes}}


def _node(kind: str, name: str, parents: list[str], children: list[str], meta: Json) -> Json:
    return {"type": kind, "id": name, "parents": parents, "children": children, "meta": meta}


def _cell(chart: SupersetChart, uuid: str, row: str) -> Json:
    number = _NUMBERS[chart.title]
    height = 24 if chart.params["viz_type"] == "big_number_total" else 52
    meta = {
        "chartId": number,
        "uuid": uuid,
        "sliceName": chart.title,
        "width": chart.width,
        "height": height,
    }
    return _node("CHART", f"CHART-{number}", ["ROOT_ID", "GRID_ID", row], [], meta)


def build_filters(
    datasets: Mapping[str, str], library: str | None, param: str | None
) -> list[Json]:
    """Build the filters, given the UUID of each dataset by name.

    They default to one library's current release and to written defaults, to avoid double counts.
    """
    params = datasets["bi_params"]
    return [
        _filter(params, "library", "Library", library),
        _filter(params, "standing", "Release: current or other", "current"),
        _filter(params, "version", "Version", None, after=("library", "standing")),
        _filter(params, "param", "Parameter", param, after=("library",)),
        _filter(datasets["bi_defaults"], "reading", "Defaults side by side", "written"),
    ]


def _filter(
    dataset_uuid: str, column: str, name: str, first: str | None, after: tuple[str, ...] = ()
) -> Json:
    others = [_NUMBERS[chart.title] for row in ROWS for chart in row if column not in chart.filters]
    chosen = {
        "extraFormData": {"filters": [{"col": column, "op": "IN", "val": [first]}]},
        "filterState": {"value": [first], "label": first},
    }
    return {
        "id": f"NATIVE_FILTER-{column}",
        "type": "NATIVE_FILTER",
        "filterType": "filter_select",
        "name": name,
        "targets": [{"datasetUuid": dataset_uuid, "column": {"name": column}}],
        "controlValues": {
            "multiSelect": column == "library",
            "enableEmptyFilter": column == "reading",
            "searchAllOptions": True,
        },
        "defaultDataMask": chosen if first else {"extraFormData": {}, "filterState": {}},
        "cascadeParentIds": [f"NATIVE_FILTER-{parent}" for parent in after],
        "scope": {"rootPath": ["ROOT_ID"], "excluded": others},
    }
