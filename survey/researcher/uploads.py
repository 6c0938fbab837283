"""The one way in which pages take a file. Between two steps, only the browser holds it.

A page carries the file in hidden fields, as researcher/_file.html does. The middleware keeps a page
with `carried` in its context out of the browser's cache.
"""

from base64 import b64decode, b64encode
from typing import Any

from django.conf import settings
from django.http import HttpRequest, QueryDict

from generator.errors import InputError
from generator.files.disk import UserFile, check_size
from generator.files.tables import Table, read_table


def chosen_file(request: HttpRequest, context: dict[str, Any]) -> UserFile | None:
    """Returns a new upload, or else the carried file unless it was dropped, and carries it on."""
    sent, file = request.POST, None
    context["reading"] = _reading(sent)
    if "carried_name" in sent and "drop_file" not in sent:
        try:
            file = UserFile(sent["carried_name"], b64decode(sent["carried_content"]))
        except (KeyError, ValueError):
            raise InputError("Choose the file again.") from None
        carry(file, context)  # it stays if its replacement is refused
    for upload in request.FILES.getlist("file")[:1]:
        check_size(
            name := upload.name or "The file", upload.size or 0, settings.MAX_UPLOAD_MEGABYTES
        )
        carry(file := UserFile(name, upload.read()), context)
    return file


def carry(file: UserFile, context: dict[str, Any]) -> None:
    context["carried"] = {"name": file.name, "content": b64encode(file.content).decode()}


def chosen_table(
    request: HttpRequest, context: dict[str, Any], sent: QueryDict | None = None
) -> Table:
    """Returns the chosen file's table, read with the fields of researcher/_reading.html."""
    if (file := chosen_file(request, context)) is None:
        raise InputError("Choose a file.")
    return table_of(file, sent or request.POST, context)


def table_of(file: UserFile, sent: QueryDict, context: dict[str, Any]) -> Table:
    context["reading"] = _reading(sent)
    table = read_table(file, **context["reading"])
    context["reading_note"] = table.note
    return table


def _reading(sent: QueryDict) -> dict[str, str]:
    return {key: sent.get(key, "").strip() for key in ("encoding", "sheet")}


def choices_on_screen(request: HttpRequest, context: dict[str, Any], *buttons: str) -> QueryDict:
    """Returns the form's choices, or for these buttons the choices behind the result on screen.

    The page keeps the latter in its field `shown`, since its menus may have been changed since.
    """
    sent = request.POST.copy()
    if "shown" in sent and any(button in sent for button in buttons):
        sent = QueryDict(str(sent["shown"]), mutable=True)
    for key in (
        "shown",
        "carried_name",
        "carried_content",
        "pasted",
        "csrfmiddlewaretoken",
        *buttons,
    ):
        sent.pop(key, None)
    context["shown"] = sent.urlencode()
    return sent
