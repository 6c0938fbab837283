"""The form for one entry of a design. Several values in a field make it part of the grid."""

import math
import re
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from generator.charts import charts_for
from generator.errors import InputError, listed
from generator.families import FAMILIES
from generator.files.numbers import decimal_mark, parse_numbers
from generator.files.two_columns import typed_points
from survey.design.grids import Entry
from survey.design.schema import ItemSettings
from survey.design.study_file import source_of
from survey.design.validation import family_of
from survey.researcher.merging_form import MergingForm
from survey.researcher.schema_form import Schema, field_options, schemas_of

ABOUT = ["tags", "role", "expected", "question", "source"]
AXES = ["x_range", "y_range", "axes"]
GRID_EXAMPLES = {
    "n": "100, 1000",
    "separation": "1, 2, 3, 4",
    "centers": "0, 1; 0, 2",
    "blocks": "[0, 4], [5, 9]; [0, 4], [7, 9]",
    "widths": "0.5; 1",
    "chart": "histogram, density",
    "bins": "10, 20, 50",
}
OWN_GRID_EXAMPLES = {
    "cloud_mixture": {"centers": "[0, 0], [4, 0]; [0, 0], [6, 3]"},
    "points": {"axes": "both, x, none"},
}


def _words(text: str) -> list[Any]:
    return [_number_or_word(word) for word in re.split(r"[\s,;\[\]]+", text) if word]


def _number_or_word(word: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(word)
    return {"true": True, "false": False}.get(word.lower(), word.strip("\"'"))


def _flat(text: str) -> list[Any]:
    # Commas without a space are safe only where they alone part the numbers, as in 1,2,3.
    unclear = re.search(r"[\d.]+,\d[\d.]*", text)
    if unclear and re.search(r"[\d,] +\S|^\W*\d+,\d+(\.\d+)?\W*$|,0\d", text.strip()):
        raise ValidationError(
            f"Is {unclear[0]} one number or two? Write decimals with a point, and put a space "
            "after a comma between numbers."
        )
    return _words(text)


def _written(value: object, outermost: bool = True) -> str:
    if not isinstance(value, list):
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    text = ", ".join(_written(each, outermost=False) for each in value)
    return text if outermost and value else f"[{text}]"


class ParameterField(forms.CharField):
    """Its value is a list of alternatives. `depth` counts the lists that each of them nests."""

    def __init__(self, depth: int, **options: Any) -> None:
        super().__init__(**options)
        self.depth = depth

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return "" if value == [[]] else ("; " if self.depth else ", ").join(map(_written, value))

    def clean(self, value: Any) -> list[Any]:
        text = super().clean(value)
        if self.depth == 0:
            return _flat(text)
        parts = [part for part in text.split(";") if part.strip()]
        if self.depth == 1:
            return [_flat(each) for part in parts for each in re.split(r"\]\s*,?\s*\[", part)]
        return [[words for row in part.split("]") if (words := _words(row))] for part in parts]


def values_text(values: list[Any]) -> str:
    """Returns a line for each number or point, with all its digits."""
    return "\n".join(repr(each).strip("[]") for each in values)


class ValuesField(forms.CharField):
    widget = forms.Textarea({"rows": 6})

    def prepare_value(self, value: Any) -> Any:
        return values_text(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[Any] | None:
        lines = super().clean(value).splitlines()
        if len(lines) < 2:
            return _flat("".join(lines)) or None
        if crowded := [line for line in lines if re.search(r"\S\s+\S|,.*,|;", line)]:
            raise ValidationError(f"Put one number on each line, unlike {crowded[0][:40]!r}.")
        cells = list(map(str.strip, lines))
        try:
            numbers = parse_numbers(cells, decimal_mark(cells)[0])
        except InputError as error:
            raise ValidationError(f"In these values, {error}") from None
        for line, (cell, number) in enumerate(zip(cells, numbers, strict=True), 1):
            if math.isinf(number):
                raise ValidationError(
                    f"Line {line}: {cell[:40]!r} is not a number like the others."
                )
        return [number for number in numbers if not math.isnan(number)] or None


class PointsField(ValuesField):
    left_out: list[str] = []
    """Notes on the lines that lacked a number."""

    def clean(self, value: Any) -> list[Any] | None:
        try:
            typed = typed_points(value or "")
        except InputError as error:
            raise ValidationError(str(error)[0].upper() + str(error)[1:]) from None
        self.left_out = typed.notes
        return typed.values.tolist() or None


def _chart_schemas(columns: int) -> dict[str, Schema]:
    """Returns the schemas of the choice of a chart, and of the settings that any choice has."""
    charts = {name: schemas_of(chart) for name, chart in charts_for(columns).items()}
    settings = {key: schema for own in charts.values() for key, schema in own.items()}
    having = {key: [name for name in charts if key in charts[name]] for key in settings}
    choice = {"enum": list(charts), "default": next(iter(charts))}
    schemas: dict[str, Schema] = {"chart": choice} if len(charts) > 1 else {}
    for key in [
        *(key for key in settings if key not in AXES),
        *(key for key in AXES if key in settings),
    ]:
        only = f"For {listed(having[key])}. " * (len(having[key]) < len(charts))
        schemas[key] = settings[key] | {"description": only + settings[key].get("description", "")}
    return schemas


class EntryForm(MergingForm):
    def __init__(self, data: Any, entry: Entry, is_new: bool, frozen: str) -> None:
        self.family, self.opened = family_of(entry), entry
        self.grid: dict[str, list[Any]] = entry.get("grid", {})
        parameters, last = schemas_of(FAMILIES[self.family]), FAMILIES[self.family].last_keys
        own = [key for key in parameters if key not in last]
        drawing = _chart_schemas(FAMILIES[self.family].dimensions)
        ticked = {key for key in own if parameters[key].get("type") == "boolean"} - self.grid.keys()
        self.varying = {*parameters, *drawing} - {"values"} - ticked
        groups = {"Values": ["name", *own, *last], "Chart": list(drawing), "In the study": ABOUT}
        groups["Values"] += ["replicates"] * ("seed" in parameters)
        schemas = schemas_of(ItemSettings) | parameters | drawing
        initial = {key: value for key, value in entry.items() if key not in self.varying}
        for key in self.varying:
            usual = schemas[key].get("default", schemas[key].get("examples", [""])[0])
            given = entry.get(key, usual)
            initial[key] = self.grid.get(key, [] if given is None else [given])
        correctable = [] if is_new else ["question"]
        super().__init__(
            data, schemas, groups, initial, lambda key: "" if key in correctable else frozen, is_new
        )

    def grid_examples(self) -> list[tuple[object, str]]:
        return [(self[key].label, text) for key, text in self.grid_hints().items()]

    def grid_hints(self) -> dict[str, str]:
        examples = GRID_EXAMPLES | OWN_GRID_EXAMPLES.get(self.family, {})
        return {key: text for key, text in examples.items() if key in self.fields}

    def make_field(self, key: str, schema: Schema) -> forms.Field:
        options = field_options(key, schema)
        if key == "values":
            return (PointsField if self.family == "points" else ValuesField)(**options)
        if key not in self.varying:
            return super().make_field(key, schema)
        if "enum" in schema:
            options["help_text"] = (
                f"{options['help_text']} From: {', '.join(schema['enum'])}.".strip()
            )
        depth = 0
        while schema.get("type") == "array":
            depth, schema = depth + 1, schema["items"]
        return ParameterField(depth, **options)

    def entry(self) -> Entry:
        """Returns the entry as a study file would hold it."""
        given = self.keys_set() if self.is_bound else self.initial
        entry = {key: value for key, value in self.opened.items() if key != "grid"}
        grid = dict(self.grid)  # keeps its order, which is that of the items
        for key in self.fields if self.is_new else self.edited:
            entry[key] = given.get(key)
            if key in self.varying:
                values = entry[key] or []
                is_single = len(values) == 1 and values[0] != self.schemas[key].get("default")
                entry[key] = values[0] if is_single else None
                grid[key] = values if len(values) > 1 else []
        if isinstance(typed := self.fields.get("values"), PointsField) and typed.left_out:
            entry["source"] = source_of(entry.get("source") or "Typed in", typed.left_out)
        entry["grid"] = {key: values for key, values in grid.items() if values} or None
        return {key: value for key, value in entry.items() if value is not None}
