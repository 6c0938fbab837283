"""A form that changes only what its user changed, whatever was saved elsewhere meanwhile."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms

from survey.design.untranslated import quoted
from survey.researcher.schema_form import Schema, SchemaForm


def fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


class MergingForm(SchemaForm):
    """Its page carries `version`: a fingerprint of each box as it was stored when shown."""

    def __init__(
        self,
        data: Any,
        schemas: Mapping[str, Schema],
        groups: Mapping[str, Iterable[str]],
        initial: dict[str, Any],
        why_locked: Callable[[str], str] = lambda key: "",
        is_new: bool = False,
    ) -> None:
        super().__init__(data, schemas, groups, initial)
        self.is_new = is_new
        self.edited: list[str] = []
        self._refused: dict[str, str] = {}
        self._locks = {key: why for key in self.fields if (why := why_locked(key))}
        self._stored = {key: self._text(key, self[key].initial) for key in self.fields}
        offered = [key for key in self.fields if key not in self._locks]
        self.version = urlencode({key: fingerprint(self._stored[key]) for key in offered})
        for key in self._locks:
            self.fields[key].widget.attrs["disabled"] = True
        if data is not None:
            opened = dict(parse_qsl(data.get("version", "")))
            self.data = {key: self._merged(key, opened.get(key)) for key in self.fields}

    def _text(self, key: str, value: object) -> str:
        """Returns a value as its box shows it."""
        if isinstance(field := self.fields[key], forms.BooleanField):
            return "on" if field.to_python(value) else ""
        shown = field.prepare_value(value)
        return "" if shown is None else str(shown).replace("\r\n", "\n").strip()

    def _merged(self, key: str, opened: str | None) -> str:
        stored, typed = self._stored[key], self._text(key, self.data.get(key))
        was_disabled = opened is None and key not in self.data
        was_left = fingerprint(typed) == opened and not self.is_new
        if was_disabled or was_left or typed == stored:
            return stored
        if key in self._locks:
            self._refused[key] = self._locks[key]
            return stored
        if opened not in {None, fingerprint(stored)} and not self.is_new:
            self._refused[key] = (
                f"This was changed elsewhere meanwhile, to {quoted(stored)}. "
                "Save again to put yours in its place."
            )
        self.edited.append(key)
        return typed

    def clean(self) -> None:
        for key, why in self._refused.items():
            self.add_error(key, why)

    def applied_to(self, table: dict[str, Any]) -> dict[str, Any]:
        given = self.keys_set()
        changed = table | {key: given.get(key) for key in self.edited}
        return {key: value for key, value in changed.items() if value is not None}
