"""Handling a researcher's form once, however often a double click or a reload sends it.

Each page has its own CSRF token, so equal contents mean the same form. Only the browser's last
request gets to be seen, so a repeat waits for the first and leads to where that led.
"""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone

from survey.models import SentForm

KEPT = timedelta(minutes=10)
PATIENCE = timedelta(minutes=2)  # after which the first request is taken to have died

View = Callable[..., HttpResponseBase]


def once(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponseBase:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, *arguments, **options)
        sent = _claim(request)
        if sent.led_to:
            return HttpResponseRedirect(sent.led_to)
        led_to = ""
        try:
            response = view(request, *arguments, **options)
            led_to = response.get("Location") or ""
        finally:
            _settle(sent, led_to)
        return response

    return guarded


def _claim(request: HttpRequest) -> SentForm:
    """Returns the form's row once it is this request's to handle, or has led somewhere."""
    sender = f"{request.user.pk}:"
    content = hashlib.sha256(repr([request.path, *request.POST.lists()]).encode())
    for file in request.FILES.values():
        content.update(file.read())  # type: ignore[union-attr]
        file.seek(0)  # type: ignore[union-attr]
    digest, rows = (sender + content.hexdigest())[:64], SentForm.objects
    # After another form, the same one again is meant: open, close, Back, open.
    others = rows.filter(digest__startswith=sender).exclude(digest=digest).exclude(led_to="")
    (others | rows.filter(sent__lt=timezone.now() - KEPT)).delete()
    while True:
        sent, is_new = rows.get_or_create(digest=digest, defaults={"sent": timezone.now()})
        if is_new or sent.led_to or timezone.now() - sent.sent > PATIENCE:
            return sent
        time.sleep(0.05)


def _settle(sent: SentForm, led_to: str) -> None:
    """Records where the form led. One that led nowhere changed nothing, and may come again."""
    row = SentForm.objects.filter(pk=sent.pk)
    if led_to:
        row.update(led_to=led_to)
    else:
        row.delete()
