"""What the researcher's pages share. modesurvey.site puts each behind the login and the team."""

from typing import cast
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header

from survey.counting import who_counts
from survey.models import Respondent, Study
from survey.respondent.pages import origin_of
from survey.teams import jobs_of


def researcher(request: HttpRequest) -> User:
    return cast(User, request.user)


def page(
    request: HttpRequest, template: str, title: str, study: Study | None = None, **context: object
) -> TemplateResponse:
    context |= {"site_header": "modesurvey", "site_title": "modesurvey", "has_permission": True}
    context |= {"title": title, "study": study, "upload_limit": settings.MAX_UPLOAD_MEGABYTES}
    context["jobs"] = jobs_of(researcher(request)).filter(owner=request.user.pk, seen=False)
    host = urlsplit(settings.PUBLIC_URL or origin_of(request)).hostname or ""
    context["link_is_local"] = host in {"localhost", "::1", "0.0.0.0"} or host.startswith("127.")
    if study:
        context["link"] = study.link(origin_of(request))
    return TemplateResponse(request, f"{template}.html", context)


def confirmation(
    request: HttpRequest, study: Study, question: str, consequence: str, button: str, back: str
) -> TemplateResponse:
    """Returns a page that asks before something is removed, and posts to its own address."""
    context = {"consequence": consequence, "button": button, "back": back}
    return page(request, "researcher/confirm", question, study, **context)


def download(content: str | bytes, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    charset = "; charset=utf-8" if isinstance(content, str) else ""
    return HttpResponse(content, content_type=content_type + charset, headers=headers)


def counts(study: Study) -> dict[str, int]:
    found: dict[str, int] = study.respondents.aggregate(
        started=Count("pk"),
        done=Count("pk", filter=Q(finished=True)),
        usable=Count("pk", filter=Q(**who_counts())),
        imported=Count("pk", filter=Q(source=Respondent.Source.IMPORTED)),
        hasty=Count("pk", filter=Q(quick=True)),
        hasty_set_aside=Count("pk", filter=Q(quick=True) & ~Q(excluded="")),
        set_aside=Count("pk", filter=~Q(excluded="")),
    )
    found["over_quota"] = max(0, found["usable"] - study.quota) if study.quota else 0
    if study.is_overdue:
        late = study.answers.filter(
            date__gt=study.last_day,
            respondent__finished=True,
            respondent__source=Respondent.Source.COLLECTED,
        )
        found["late"] = late.values("respondent").distinct().count()
    return found
