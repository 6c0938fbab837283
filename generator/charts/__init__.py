"""The charts that an item can be drawn as. Study files, forms and figures follow from CHARTS."""

from collections.abc import Iterable, Mapping
from typing import Any

from generator.charts.bars import BarChart
from generator.charts.chart import Chart
from generator.charts.density import DensityChart
from generator.charts.dots import DotChart
from generator.charts.scatter import ScatterChart
from generator.charts.strip import StripChart
from generator.errors import InputError

__all__ = ["CHARTS", "Chart", "chart_keys", "charts_for", "noun_for", "stored_chart"]

# The first that takes an item's number of columns is its default.
CHARTS: dict[str, type[Chart]] = {
    each.name: each for each in (BarChart, DensityChart, StripChart, DotChart, ScatterChart)
}


def charts_for(columns: int) -> dict[str, type[Chart]]:
    return {name: chart for name, chart in CHARTS.items() if chart.columns == columns}


def chart_keys() -> list[str]:
    """Return "chart", and the settings that any chart has."""
    keys = (key for chart in CHARTS.values() for key in chart.model_fields)
    return ["chart", *dict.fromkeys(keys)]


def noun_for(names: Iterable[str]) -> str:
    """Return what a sentence calls any one of these charts."""
    first, *others = set(names) or {BarChart.name}
    return "chart" if others or first not in CHARTS else CHARTS[first].noun


def stored_chart(name: str, bins: int, look: Mapping[str, Any]) -> Chart:
    """Return the chart of an item that has these fields."""
    if name not in CHARTS:
        raise InputError(f"This version knows no chart {name[:40]!r}.")
    return CHARTS[name].model_validate({**look, "bins": bins} if bins else look)
