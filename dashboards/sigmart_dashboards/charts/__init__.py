"""The chart types that display a panel's rows.

Charts are plain HTML and CSS, so every bar is a real link with real text. It works with a keyboard,
wraps on a phone, and looks the same in the report, which has no scripts.
"""

from sigmart_dashboards.charts.bars import Bars, Segment, StackedBars
from sigmart_dashboards.charts.cards import Card, Cards, Figure, Figures
from sigmart_dashboards.charts.paging import PagedChart
from sigmart_dashboards.charts.releases import Calendar, ReleaseMatrix
from sigmart_dashboards.charts.scales import Histogram, LogScale
from sigmart_dashboards.charts.signatures import Signatures, Timeline
from sigmart_dashboards.charts.table import DataTable

__all__ = [
    "Bars",
    "Calendar",
    "Card",
    "Cards",
    "DataTable",
    "Figure",
    "Figures",
    "Histogram",
    "LogScale",
    "PagedChart",
    "ReleaseMatrix",
    "Segment",
    "Signatures",
    "StackedBars",
    "Timeline",
]
