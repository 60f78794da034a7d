"""Writes the bundle for one warehouse. Its files are JSON, which Superset reads as YAML."""

import io
import json
import uuid
import zipfile
from pathlib import PurePath

from sigmart_dashboards.results import Reader, Selection, Warehouse
from sigmart_dashboards.sources import Analysis
from sigmart_dashboards.superset import dashboard
from sigmart_dashboards.superset.charts import METRICS, ROWS, Chart, Json
from sigmart_dashboards.views import as_state, records, require_snapshots
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_folder

_FORMAT = {"version": "1.0.0"}


def build_bundle(home: Home, seen_at: str | None = None) -> bytes:
    """`seen_at` is the warehouse file's path where Superset runs, if that differs."""
    path = seen_at or str(home.database)
    if "?" in path or not PurePath(path).is_absolute():
        raise SigmartError(
            path, "cannot be given to Superset", "Use an absolute path without a question mark."
        )
    with Warehouse(home).reader() as reader:
        require_snapshots(reader)
        files = _files(reader, path)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            text = json.dumps({**content, **_FORMAT}, indent=1, ensure_ascii=False)
            archive.writestr(zipfile.ZipInfo(f"sigmart/{name}.yaml"), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _uuid(*parts: object) -> str:
    """The same for the same parts, so that importing again makes no copies."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(["sigmart", *parts])))


def _files(reader: Reader, path: str) -> dict[str, Json]:
    database = _database(path)
    datasets = {view.name: _dataset(reader, view, database["uuid"]) for view in in_folder("bi")}
    charts = {c.title: _chart(c, datasets[c.view]["uuid"]) for row in ROWS for c in row}
    findings = Analysis("headline_findings", where="param IS NOT NULL")
    opening = next(map(as_state, records(reader, findings, {})), {})
    filters = dashboard.filters(
        datasets["bi_params"]["uuid"], opening.get("library"), opening.get("param")
    )
    return {
        "metadata": {"type": "Dashboard", "timestamp": "2000-01-01T00:00:00+00:00"},
        "databases/sigmart": database,
        **{f"datasets/sigmart/{name}": each for name, each in datasets.items()},
        **{f"charts/{number}": each for number, each in enumerate(charts.values(), start=1)},
        "dashboards/sigmart": {
            "uuid": _uuid(path, "dashboard"),
            "dashboard_title": "sigmart: parameters and defaults",
            "published": True,
            "position": dashboard.layout({title: each["uuid"] for title, each in charts.items()}),
            "metadata": {"native_filter_configuration": filters, "cross_filters_enabled": True},
        },
    }


def _database(path: str) -> Json:
    identity = _uuid(path)
    return {
        "uuid": identity,
        "database_name": f"sigmart {identity[:6]}",  # two warehouses may not share a name
        "sqlalchemy_uri": f"duckdb:///{path}",
        "expose_in_sqllab": True,
        "allow_dml": False,
        "cache_timeout": -1,  # so that a new run shows at once
        "extra": {
            "engine_params": {
                "connect_args": {"read_only": True, "config": {"enable_external_access": False}}
            }
        },
    }


def _dataset(reader: Reader, view: SqlFile, database_uuid: str) -> Json:
    described = reader.fetch(Selection(f"(DESCRIBE {view.name})")).records
    columns = [
        {
            "column_name": (name := each["column_name"]),
            "type": each["column_type"],
            "description": view.fields.get(f"column {name}"),
            "groupby": True,
            "filterable": True,
        }
        for each in described
    ]
    metrics = METRICS.get(view.name, {"count": ("Rows", "count(*)")})
    return {
        "uuid": _uuid(database_uuid, view.name),
        "database_uuid": database_uuid,
        "schema": "main",
        "table_name": view.name,
        "description": f"{view.summary} {view.grain}",
        "columns": columns,
        "metrics": [
            {"metric_name": name, "verbose_name": label, "expression": expression, "d3format": ",d"}
            for name, (label, expression) in metrics.items()
        ],
    }


def _chart(chart: Chart, dataset_uuid: str) -> Json:
    return {
        # An import leaves existing charts as they are, so a changed chart must be a new one.
        "uuid": _uuid(dataset_uuid, chart.title, chart.params),
        "dataset_uuid": dataset_uuid,
        "slice_name": chart.title,
        "viz_type": chart.params["viz_type"],
        "params": chart.params,
    }
