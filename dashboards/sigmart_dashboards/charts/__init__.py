"""The chart types that display a panel's rows. Each has a template in templates/charts.

Charts are plain HTML and CSS, so every bar is a real link with real text. It works with a keyboard,
wraps on a phone, and looks the same in the report, which has no scripts.
"""

from sigmart_dashboards.charts.bars import Bars, Histogram, Segment, StackedBars
from sigmart_dashboards.charts.grids import DataTable, HeatMap, QueryResult
from sigmart_dashboards.charts.scales import Calendar, LogScale
from sigmart_dashboards.charts.texts import Card, Cards, Figure, Figures, Signatures, Timeline

__all__ = [
    "Bars",
    "Calendar",
    "Card",
    "Cards",
    "DataTable",
    "Figure",
    "Figures",
    "HeatMap",
    "Histogram",
    "LogScale",
    "QueryResult",
    "Segment",
    "Signatures",
    "StackedBars",
    "Timeline",
]
