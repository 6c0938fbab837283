"""From a design, as a file or the builder holds it, to its settings and its items' values."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from generator.charts import chart_keys
from generator.charts.chart import Chart
from generator.charts.layout import Layout
from generator.errors import InputError
from generator.families import FAMILIES, Family, OwnPoints, OwnValues, Values
from generator.files.cells import name_key
from survey.design import grids
from survey.design.chart_choice import chosen_chart, undrawable
from survey.design.conditions import Planned, divided
from survey.design.grids import Entry
from survey.design.problems import DesignError, Problem, item_place, validate
from survey.design.schema import MAX_ITEMS, ItemSettings, Settings, Words
from survey.models import Study
from survey.questions.registry import KINDS, counting_kind
from survey.respondent.decks import Listed

MAX_VALUES_IN_ALL = 10_000_000
MAX_OWN_VALUES = 500_000
ITEM_KEYS = [*ItemSettings.model_fields, "grid"]

Content = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    place: str
    name: str
    settings: ItemSettings
    family: Family
    chart: Chart

    @property
    def stored(self) -> dict[str, Any]:
        source = {"source": self.settings.source} if self.settings.source else {}
        return {"family": self.settings.family, **self.family.parameters(), **source}


@dataclass(frozen=True)
class DrawnItem:
    recipe: Recipe
    values: Values
    layout: Layout

    @property
    def planned(self) -> Planned:
        recipe, chart = self.recipe, self.recipe.chart
        drawing = getattr(chart, "bins", 0), chart.name, chart.look()
        return Planned(recipe.name, recipe.settings.role, recipe.stored, self.values, *drawing)


@dataclass(frozen=True)
class CheckedDesign:
    content: Content
    settings: Settings
    words: dict[str, str]
    items: list[DrawnItem]
    listed: list[Listed]
    """The same items, as dealing sees them."""


def check(content: Content, name: str, problems: list[Problem] | None = None) -> CheckedDesign:
    """Returns the design, or raises a DesignError with `problems` and every other mistake."""
    problems = problems or []
    settings = validate(Settings, content, "", problems)
    given = content.get("words")
    words = validate(Words, given if isinstance(given, dict) else {}, "words", problems)
    entries = content["items"] if isinstance(content.get("items"), list) else []
    recipes = _recipes(entries, problems) if len(entries) <= MAX_ITEMS else []
    problems += _doubled_names(recipes)
    problems += _conflicts(content, recipes, list(problems))
    problems += _marks_for_categories(settings) if settings else []
    items = list(_drawn(recipes, problems))
    listed = [Listed(at, each.recipe.settings.role, "", None) for at, each in enumerate(items, 1)]
    # Only without other problems, since a faulty item would change the factors.
    if settings and (settings.between or settings.each_sample_once) and not problems:
        listed = divided(settings, [each.planned for each in items], problems)
    if settings is None or words is None or problems:
        raise DesignError(name, problems)
    own = {"instructions": settings.instructions, "question": settings.question}
    # Where no count is asked for, the study's own question is that of the marks.
    main_word = next(iter(KINDS[counting_kind(settings.ask)].words))
    if "question" in content and main_word not in words.model_fields_set:
        own[main_word] = settings.question
    return CheckedDesign(content, settings, words.model_dump() | own, items, listed)


def _recipes(entries: list[Any], problems: list[Problem]) -> list[Recipe]:
    """Returns each item's recipe. Past a limit it returns none, so that nothing is drawn."""
    recipes: list[Recipe] = []
    items = values = own_values = 0
    for index, entry in enumerate(entries):
        place = item_place(index, entry)
        if not isinstance(entry, dict):
            problems.append(Problem(place, "", 'write it as a table: { name = "…", … }'))
            continue
        grid = _grid(entry, place, problems)
        if (items := items + grids.size(entry | {"grid": grid})) > MAX_ITEMS:
            too_many = f"this makes {items:,} items, and the limit is {MAX_ITEMS:,}; use fewer"
            key = "grid" if grid else "replicates" * ("replicates" in entry)
            problems.append(Problem(place, key, too_many))
            return []
        for number, recipe in enumerate(_expand(entry, grid, place, problems)):
            recipes.append(recipe)
            values += recipe.family.size
            if isinstance(recipe.family, OwnValues) and number == 0:
                own_values += len(recipe.family.values)
            if isinstance(recipe.family, OwnPoints) and number == 0:
                own_values += recipe.family.size
            for count, limit, kind in [
                (values, MAX_VALUES_IN_ALL, "values"),
                (own_values, MAX_OWN_VALUES, "values of your own"),
            ]:
                if count > limit:
                    too_many = f"this passes the limit of {limit:,} {kind} in a study; use fewer"
                    problems.append(Problem(place, "", too_many))
                    return []
    return recipes


def _grid(entry: Entry, place: str, problems: list[Problem]) -> dict[str, list[Any]]:
    """Returns the valid keys of the entry's grid, and adds the others to `problems`."""
    grid, usable = entry.get("grid", {}), {}
    if not isinstance(grid, dict):
        problems.append(Problem(place, "grid", "write it as a table: { seed = [1, 2, 3] }"))
        return {}
    for key, values in grid.items():
        if key == "values" or key in ITEM_KEYS:
            fix = "cannot be in a grid; only bins, other chart keys and family parameters can"
        elif not isinstance(values, list) or not values:
            fix = "in a grid, give a list of the values to try"
        elif key in entry:
            fix = "is both in the grid and outside it; keep one"
        else:
            usable[key] = values
            continue
        problems.append(Problem(place, key, fix))
    return usable


def family_of(entry: Entry) -> str:
    return str(entry.get("family")).strip().lower()


def _expand(
    entry: Entry, grid: dict[str, list[Any]], place: str, problems: list[Problem]
) -> Iterator[Recipe]:
    family = FAMILIES.get(family_of(entry))
    names = grids.names_of(entry | {"grid": grid})
    if family and "replicates" in entry and "seed" not in family.model_fields:
        fix = "this family has no noise, so they would all be the same; remove it"
        problems.append(Problem(place, "replicates", fix))
        return
    other_keys = [*ITEM_KEYS, *chart_keys()]
    cells = product(grids.combinations(grid), grids.replicates(entry))
    for name, (combination, replicate) in zip(names, cells, strict=True):
        keys = entry | combination
        own = {key: keys[key] for key in keys.keys() & ItemSettings.model_fields}
        rest = {key: value for key, value in keys.items() if key not in other_keys}
        settings = validate(ItemSettings, own, place, problems, ["grid"])
        parameters = validate(family, rest, place, problems, other_keys) if family else None
        chart = chosen_chart(keys, family_of(entry), place, problems)
        if settings and parameters and chart:
            if settings.replicates:
                parameters = grids.with_own_seed(parameters, chart, replicate)
            yield Recipe(place, name, settings, parameters, chart)


def _doubled_names(recipes: list[Recipe]) -> Iterator[Problem]:
    first: dict[str, Recipe] = {}
    for recipe in recipes:
        if (other := first.setdefault(name_key(recipe.name), recipe)) is recipe:
            continue
        if other.place == recipe.place:
            yield Problem(recipe.place, "grid", "lists a value twice; remove one")
        else:
            taken = f"{other.place} is already called {recipe.name!r}; choose another name"
            yield Problem(recipe.place, "name", taken)


def _conflicts(content: Content, recipes: list[Recipe], known: list[Problem]) -> Iterator[Problem]:
    """Yields the conflicts between valid keys. It reads them raw, as others may be invalid."""
    faulty = {each.key for each in known}

    def setting(key: str) -> Any:
        return None if key in faulty else content.get(key, Settings.model_fields[key].default)

    for recipe in recipes:
        highest = setting("highest_option")
        if highest and (recipe.settings.expected or 0) > highest:
            yield Problem(recipe.place, "expected", f"choose an answer from 1 to {highest}")
    if "items" not in faulty and all(each.place in {"", "words"} for each in known):  # all counted
        main = sum(recipe.settings.role == "main" for recipe in recipes)
        subset = setting("items_per_respondent") or main
        if subset > main:
            fix = f"the study has {main} main items; lower it, or add items"
            yield Problem("", "items_per_respondent", fix)
        elif (setting("repeats") or 0) > subset:
            yield Problem("", "repeats", f"a respondent has {subset} main items; lower it")
    marked = [kind for kind in setting("ask") or [] if KINDS[kind.strip().lower()].has_marks]
    if marked and (plane := next((each for each in recipes if each.chart.columns > 1), None)):
        fix = (
            f"{marked[0]} are marked along one axis, and {plane.place} is a {plane.chart.noun}; "
            "ask for the count in their place, or put such items into a study of their own"
        )
        yield Problem("", "ask", fix)
    if setting("min_consistency") and setting("repeats") == 0:
        yield Problem("", "min_consistency", "needs repeated items; set repeats, or make it 0")
    if setting("min_seconds_per_item") and setting("record_seconds") is False:
        yield Problem("", "min_seconds_per_item", "needs record_seconds; set that, or make it 0")


def _marks_for_categories(settings: Settings) -> Iterator[Problem]:
    study = Study(
        options=settings.labels, language=settings.language, answer_type=settings.answer_type
    )
    if "count" not in settings.ask and not study.answers_are_counts:
        fix = (
            "marks give a number of groups, and this study's options are not counts; "
            'ask for the count too, or set answer_type to "counts"'
        )
        yield Problem("", "ask", fix)


def _drawn(recipes: list[Recipe], problems: list[Problem]) -> Iterator[DrawnItem]:
    failures: dict[str, dict[str, InputError]] = defaultdict(dict)
    for recipe in recipes:
        values = recipe.family.sample()
        try:
            yield DrawnItem(recipe, values, recipe.chart.layout(values))
        except InputError as error:
            failures[recipe.place][recipe.name] = error
    for place, errors in failures.items():
        problems += undrawable(place, errors)
