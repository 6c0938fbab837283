from collections.abc import Iterable
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application


def django_application() -> WSGIApplication:
    """Returns Django. With an https address, it takes every request to come through the proxy."""
    django = get_wsgi_application()

    def behind_proxy(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        return django(environ | {"wsgi.url_scheme": "https"}, cast(Any, start))

    return behind_proxy if settings.SECURE_SSL_REDIRECT else cast(WSGIApplication, django)
