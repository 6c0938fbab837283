"""An item's chart, from the keys of its entry."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from reprlib import repr as brief

from generator.charts import CHARTS, chart_keys, charts_for
from generator.charts.chart import Chart, OutOfRangeError
from generator.errors import InputError, counted, listed
from generator.families import FAMILIES, IN_THE_PLANE
from survey.design.grids import Entry, settings_of
from survey.design.problems import Problem, validate

MOST_LISTED = 3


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


def undrawable(place: str, errors: Mapping[str, InputError]) -> Iterator[Problem]:
    """Yields an entry's few problems, given the error of each item by its name."""
    cut = [each for each in errors.values() if isinstance(each, OutOfRangeError)]
    for key in dict.fromkeys(each.key for each in cut):
        ends = [end for each in cut if each.key == key for end in (each.low, each.high)]
        yield Problem(place, key, f"{OutOfRangeError(key, min(ends), max(ends))}; widen it")
    others = {str(error): name for name, error in errors.items() if error not in cut}
    for message, name in islice(others.items(), MOST_LISTED):
        yield Problem(place, "", f"in {name}, {message}" if len(others) > 1 else message)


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
