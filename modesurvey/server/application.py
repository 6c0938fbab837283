from collections.abc import Iterable
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from modesurvey.server.housekeeping import start_housekeeping


def wsgi_application() -> WSGIApplication:
    """Returns what a server runs, and starts the housekeeping that goes with it."""
    application = django_application()
    start_housekeeping()
    return application


def django_application() -> WSGIApplication:
    """With an https address, every request came through the proxy; no header has to say so."""
    django = get_wsgi_application()

    def behind_proxy(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        return django(environ | {"wsgi.url_scheme": "https"}, cast(Any, start))

    return behind_proxy if settings.SECURE_SSL_REDIRECT else cast(WSGIApplication, django)
