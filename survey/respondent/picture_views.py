"""The pictures on the respondent's pages."""

import gzip
from functools import lru_cache

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from survey.models import Item, Study
from survey.respondent import visits
from survey.respondent.bookmark import YEAR


@require_safe
def picture(request: HttpRequest, slug: str, digest: str) -> HttpResponse:
    if (study := visits.find(slug, "")[0]).state == Study.State.DRAFT:
        raise Http404
    return picture_of(request, study, digest, "public")


def picture_of(request: HttpRequest, study: Study, digest: str, audience: str) -> HttpResponse:
    packed = _packed_picture(study.pk, study.revision, digest)
    headers = {"Cache-Control": f"{audience}, max-age={YEAR}, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(packed, "image/svg+xml", headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(packed), "image/svg+xml", headers=headers)


@lru_cache(maxsize=2000)
def _packed_picture(study: int, revision: str, digest: str) -> bytes:
    # Items with the same picture share its digest.
    items = Item.objects.filter(study=study, picture_digest=digest).only("picture")
    return gzip.compress(get_object_or_404(items[:1]).picture.encode(), mtime=0)
