"""The respondent's cookie."""

from dataclasses import dataclass, replace

from django.conf import settings
from django.http import HttpRequest, HttpResponse

COOKIE = "respondent"
YEAR = 365 * 24 * 60 * 60


@dataclass(frozen=True)
class Bookmark:
    secret: str = ""
    started: str = ""
    """See survey.respondent.stopwatch."""
    revision: str = ""
    """The study's revision when the respondent started."""
    draft: str = ""
    """A page's number and its choices, parted by points, until that page is saved."""
    change: str = ""
    """The same for a saved page, whose change was sent incomplete."""

    @classmethod
    def of(cls, request: HttpRequest) -> "Bookmark":
        return cls(*request.COOKIES.get(COOKIE, "").split("~", 4))

    def choices_on(self, page: int, is_new: bool) -> list[str]:
        number, *choices = (self.draft if is_new else self.change).split(".")
        return choices if number == str(page) else []

    def with_draft(self, page: int, is_new: bool, choices: list[str]) -> "Bookmark":
        draft = ".".join([str(page), *choices]) if choices else ""
        return replace(self, draft=draft) if is_new else replace(self, change=draft)

    def give(self, response: HttpResponse, path: str) -> None:
        response.set_cookie(
            COOKIE,
            "~".join([self.secret, self.started, self.revision, self.draft, self.change]),
            max_age=YEAR,
            path=path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
