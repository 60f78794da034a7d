"""Builds the Superset bundle for a warehouse. Its files are JSON, which is also valid YAML."""

import io
import json
import uuid
import zipfile
from pathlib import PurePath

from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.framework.query_cache import QueryCache, QuerySession
from sigmart_dashboards.framework.scope import fetch_records, require_snapshots
from sigmart_dashboards.framework.views import row_to_state
from sigmart_dashboards.superset import dashboard
from sigmart_dashboards.superset.charts import METRICS, ROWS, Json, SupersetChart
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_folder

_FORMAT = {"version": "1.0.0"}


def build_bundle(home: Home, database_path: str | None = None) -> bytes:
    """Return the bundle as the bytes of a ZIP file.

    `database_path` is the path of the warehouse file where Superset runs, if it differs from the
    local path.
    """
    path = database_path or str(home.database)
    if "?" in path or not PurePath(path).is_absolute():
        raise SigmartError(
            path,
            "Superset cannot open a database at this path",
            "Use an absolute path without a question mark.",
        )
    with QuerySession(QueryCache(home)) as session:
        require_snapshots(session, {})
        files = _files(session, path)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            text = json.dumps({**content, **_FORMAT}, indent=1, ensure_ascii=False)
            archive.writestr(zipfile.ZipInfo(f"sigmart/{name}.yaml"), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _uuid(*parts: object) -> str:
    """Derive a stable UUID from `parts`, so that importing the bundle again makes no duplicates."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(["sigmart", *parts])))


def _files(session: QuerySession, path: str) -> dict[str, Json]:
    database = _database(path)
    datasets = {view.name: _dataset(session, view, database["uuid"]) for view in in_folder("bi")}
    charts = {
        chart.title: _chart(chart, datasets[chart.view]["uuid"]) for row in ROWS for chart in row
    }
    findings = Analysis("headline_findings", where="param IS NOT NULL")
    top_finding = next(map(row_to_state, fetch_records(session, findings, {})), {})
    filters = dashboard.build_filters(
        {name: dataset["uuid"] for name, dataset in datasets.items()},
        top_finding.get("library"),
        top_finding.get("param"),
    )
    return {
        "metadata": {"type": "Dashboard", "timestamp": "2000-01-01T00:00:00+00:00"},
        "databases/sigmart": database,
        **{f"datasets/sigmart/{name}": dataset for name, dataset in datasets.items()},
        **{f"charts/{number}": chart for number, chart in enumerate(charts.values(), start=1)},
        "dashboards/sigmart": {
            "uuid": _uuid(path, "dashboard"),
            "dashboard_title": "sigmart: parameters and defaults",
            "published": True,
            "position": dashboard.build_layout(
                {title: chart["uuid"] for title, chart in charts.items()}
            ),
            "metadata": {"native_filter_configuration": filters, "cross_filters_enabled": True},
        },
    }


def _database(path: str) -> Json:
    identity = _uuid(path)
    return {
        "uuid": identity,
        "database_name": f"sigmart {identity[:6]}",  # Superset requires unique names
        "sqlalchemy_uri": f"duckdb:///{path}",
        "expose_in_sqllab": True,
        "allow_dml": False,
        "cache_timeout": -1,  # disable caching, so that a new run shows immediately
        "extra": {
            "engine_params": {
                "connect_args": {"read_only": True, "config": {"enable_external_access": False}}
            }
        },
    }


def _dataset(session: QuerySession, view: SqlFile, database_uuid: str) -> Json:
    described = session.run(f"DESCRIBE {view.name}").to_dicts()
    columns = [
        {
            "column_name": (name := column["column_name"]),
            "type": column["column_type"],
            "description": view.fields.get(f"column {name}"),
            "is_dttm": column["column_type"] == "TIMESTAMP",
            "groupby": True,
            "filterable": True,
        }
        for column in described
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


def _chart(chart: SupersetChart, dataset_uuid: str) -> Json:
    return {
        # An import never updates an existing chart, so a changed chart needs a new UUID.
        "uuid": _uuid(dataset_uuid, chart.title, chart.params),
        "dataset_uuid": dataset_uuid,
        "slice_name": chart.title,
        "viz_type": chart.params["viz_type"],
        "params": chart.params,
    }
