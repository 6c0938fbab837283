"""A file that a form keeps when it comes back, as _file.html shows it."""

from typing import Any

from django.http import HttpRequest

from generator.errors import InputError
from generator.files.disk import UserFile
from survey.researcher.responses import carried, sent_file


def chosen_file(request: HttpRequest, context: dict[str, Any]) -> UserFile | None:
    """Returns a new upload, or else the kept file unless it was dropped, and keeps it again."""
    sent = request.POST
    if "carried_name" in sent and "drop_file" not in sent:
        kept = {"name": sent["carried_name"], "content": sent.get("carried_content", "")}
        context["carried"] = kept  # it stays if its replacement is refused
    elif "file" not in request.FILES:
        return None
    file = sent_file(request)
    context["carried"] = carried(file)
    return file


def needed_file(request: HttpRequest, context: dict[str, Any]) -> UserFile:
    if (file := chosen_file(request, context)) is None:
        raise InputError("Choose a file.")
    return file
