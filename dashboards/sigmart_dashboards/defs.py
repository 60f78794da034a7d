"""The report as a Dagster asset."""

import dagster as dg

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.home import Home


def report_asset(
    home: Home, key: dg.AssetKey, warehouse: dg.AssetKey, group: str
) -> dg.AssetsDefinition:
    """Create the asset that writes report.html whenever the warehouse is materialized."""

    @dg.asset(key=key, deps=[warehouse], group_name=group, kinds={"html"})
    def report() -> dg.MaterializeResult[None]:
        """The main charts and findings, written to report.html in the home folder."""
        from sigmart_dashboards.report import render_report

        path = home.root / "report.html"
        content = render_report(home).encode()
        write_atomically(path, content)
        return dg.MaterializeResult(
            metadata={"path": dg.MetadataValue.path(path), "bytes": len(content)}
        )

    return report
