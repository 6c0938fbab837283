import logging
import traceback
from datetime import UTC, datetime

from django.db import OperationalError


class AnonymousFormatter(logging.Formatter):
    """Says on which day and where in the code an error arose, and nothing of the request."""

    def format(self, record: logging.LogRecord) -> str:
        day = datetime.fromtimestamp(record.created, UTC).date()
        text = f"{day} {record.levelname} {record.name} ({record.filename}:{record.lineno})"
        error = record.exc_info[1] if record.exc_info else None
        if error is None:
            return text
        text += "\n" + "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        # Other messages may quote the input that caused them.
        if isinstance(error, OperationalError):
            text += f": {error}"
        elif isinstance(error, OSError):
            text += f": {error.strerror}"
        return text
