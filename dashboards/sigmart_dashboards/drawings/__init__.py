"""The ways to draw a panel's rows.

Charts are HTML and CSS, so that every mark is a real link with real text: it works by keyboard,
wraps on a phone, and looks the same in the report without a script.
"""

from sigmart_dashboards.drawings.bars import Bars, Part, Stacks
from sigmart_dashboards.drawings.cards import Card, Cards, Figure, Figures
from sigmart_dashboards.drawings.scales import Histogram, LogScale
from sigmart_dashboards.drawings.signatures import Signatures, Timeline
from sigmart_dashboards.drawings.table import Table

__all__ = [
    "Bars",
    "Card",
    "Cards",
    "Figure",
    "Figures",
    "Histogram",
    "LogScale",
    "Part",
    "Signatures",
    "Stacks",
    "Table",
    "Timeline",
]
