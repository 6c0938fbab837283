"""The column that holds an answer's marks."""

import json
from typing import Any

from django.db import models


class MarksField(models.Field):  # type: ignore[type-arg]
    """A list of numbers as JSON.

    On SQLite, the check that comes with a JSONField doubles the time of storing many answers.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, text: str | None, *_: object) -> Any:
        return self.to_python(text)

    def to_python(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value)
