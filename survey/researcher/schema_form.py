"""The builder's forms, made from the design's schema. The schema does all the checking."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from pydantic import BaseModel

from generator.errors import InputError
from survey.design.problems import DesignError
from survey.design.schema import MAX_TEXT

Schema = dict[str, Any]


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LineField(forms.CharField):
    """A field for one line of text, even if it is typed into a taller box."""

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").splitlines())


class ListField(forms.CharField):
    def __init__(self, separator: str, **options: Any) -> None:
        super().__init__(**options)
        self.separator = separator

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        parts = super().clean(value).split(self.separator[0])
        return [part.strip() for part in parts if part.strip()]


def schemas_of(model: type[BaseModel]) -> dict[str, Schema]:
    """Returns each key's JSON schema. For an optional key, it is that of its value."""
    properties = model.model_json_schema()["properties"]
    return {key: each | each.get("anyOf", [{}])[0] for key, each in properties.items()}


def field_options(key: str, schema: Schema) -> dict[str, Any]:
    label = key if len(key) < 3 else key.replace("_", " ").replace("url", "URL")
    return {
        "label": label[0].upper() + label[1:] if len(key) > 2 else label,
        "help_text": schema.get("description", ""),
        "initial": schema.get("default"),
        "required": False,
    }


def field_for(key: str, schema: Schema) -> forms.Field:
    options = field_options(key, schema)
    match schema:
        case {"enum": choices}:
            return forms.ChoiceField(
                choices=[(each, each or "none") for each in choices], **options
            )
        case {"type": "boolean"}:
            return forms.BooleanField(**options)
        case {"type": "integer"}:
            return forms.IntegerField(**options)
        case {"type": "number"}:
            return forms.FloatField(**options)
        case {"format": "date"}:
            return forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)
        case {"type": "array"} if key == "tags":
            return ListField(", ", **options)
        case {"type": "array"}:
            return ListField("\n", widget=forms.Textarea({"rows": 4, "dir": "auto"}), **options)
        case {"maxLength": length} if length == MAX_TEXT:
            return TextField(widget=forms.Textarea({"rows": 6, "dir": "auto"}), **options)
    return forms.CharField(widget=forms.TextInput({"dir": "auto"}), **options)


class SchemaForm(forms.Form):
    """A form with a field for each schema. `groups` has the keys under each heading."""

    def __init__(
        self,
        data: Any,
        schemas: Mapping[str, Schema],
        groups: Mapping[str, Iterable[str]],
        initial: dict[str, Any],
    ) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.schemas = schemas
        self.groups = {
            heading: [key for key in keys if key in schemas] for heading, keys in groups.items()
        }
        for keys in self.groups.values():
            self.fields |= {key: self.make_field(key, schemas[key]) for key in keys}

    def make_field(self, key: str, schema: Schema) -> forms.Field:
        return field_for(key, schema)

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (heading, [self[key] for key in keys]) for heading, keys in self.groups.items() if keys
        ]

    def keys_set(self) -> dict[str, Any]:
        """Returns the keys without blanks and defaults, as one would write them in a file."""
        return {
            key: value
            for key, value in self.cleaned_data.items()
            if value not in (None, "", self.schemas[key].get("default"))
        }

    def show(self, error: InputError, place: str = "") -> None:
        """Puts the problems found at `place` beside their fields, and any others on top."""
        if not isinstance(error, DesignError):
            self.add_error(None, str(error))
            return
        for problem in error.problems:
            if problem.place == place and problem.key in self.fields:
                self.add_error(problem.key, problem.message[0].upper() + problem.message[1:])
            else:
                self.add_error(None, str(problem))


def sections_of(
    sections: Iterable[type[BaseModel]],
) -> tuple[dict[str, Schema], Mapping[str, Iterable[str]]]:
    """Returns a form's schemas and groups."""
    parts = {section.__doc__ or "": schemas_of(section) for section in sections}
    return {key: schema for part in parts.values() for key, schema in part.items()}, parts
