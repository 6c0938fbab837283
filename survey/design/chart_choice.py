"""An item's chart, from the keys of its entry."""

from collections.abc import Iterable
from reprlib import repr as brief

from generator.charts import CHARTS, chart_keys, charts_for
from generator.charts.chart import Chart
from generator.errors import counted, listed
from generator.families import FAMILIES, IN_THE_PLANE
from survey.design.grids import Entry, settings_of
from survey.design.problems import Problem, validate


def chosen_chart(keys: Entry, family: str, place: str, problems: list[Problem]) -> Chart | None:
    """Returns the chart of one cell of the entry's grid, or None after adding to `problems`."""
    offered = charts_for(FAMILIES[family].dimensions) if family in FAMILIES else CHARTS
    name = keys.get("chart", next(iter(offered)))
    if not isinstance(name, str) or name not in offered:
        problems.append(Problem(place, "chart", _why_not(name, offered, family)))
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


def _why_not(name: object, offered: Iterable[str], family: str) -> str:
    if isinstance(name, list):
        return "should be one name; to try several, move the list into the item's grid"
    choice = f"choose from {', '.join(offered)}"
    if isinstance(name, str) and name in CHARTS:
        needed = counted(CHARTS[name].columns, "column")
        others = [key for key, each in FAMILIES.items() if each.dimensions == CHARTS[name].columns]
        other = f'family = "{IN_THE_PLANE[family]}"' if family in IN_THE_PLANE else ""
        instead = other or f"one of the families {', '.join(others)}"
        return f"{name} draws {needed}, unlike the family {family}; use {instead}, or {choice}"
    return f"there is no chart {brief(name)}; {choice}"
