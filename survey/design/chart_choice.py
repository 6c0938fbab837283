"""An item's chart, from the keys of its entry."""

from collections.abc import Iterable
from reprlib import repr as brief

from generator.charts import CHARTS, chart_keys, charts_for
from generator.charts.chart import Chart
from generator.errors import counted, listed
from generator.families import Family
from survey.design.grids import Entry, settings_of
from survey.design.problems import Problem, validate


def chosen_chart(
    keys: Entry, family: type[Family] | None, place: str, problems: list[Problem]
) -> Chart | None:
    """Returns the chart of one cell of the entry's grid, or None after adding to `problems`."""
    offered = charts_for(family.dimensions) if family else CHARTS
    name = keys.get("chart", next(iter(offered)))
    if not isinstance(name, str) or name not in offered:
        problems.append(Problem(place, "chart", _why_not(name, offered)))
        return None
    grid = keys.get("grid")
    in_grid = grid.get("chart") if isinstance(grid, dict) else None
    names = in_grid if isinstance(in_grid, list) else [name]
    for key in chart_keys()[1:]:
        if key in keys and not any(key in settings_of(each) for each in names):
            having = listed(each for each in CHARTS if key in settings_of(each))
            fix = f"is only for {having}; remove it, or change the chart"
            problems.append(Problem(place, key, fix))
    own = {key: keys[key] for key in keys.keys() & settings_of(name)}
    return validate(offered[name], own, place, problems, ["grid"])


def _why_not(name: object, offered: Iterable[str]) -> str:
    if isinstance(name, list):
        return "should be one name; to try several, move the list into the item's grid"
    choice = f"choose from {', '.join(offered)}"
    if isinstance(name, str) and name in CHARTS:
        needed = counted(CHARTS[name].columns, "column")
        return f"{name} draws {needed}, which this family does not have; {choice}"
    return f"there is no chart {brief(name)}; {choice}"
