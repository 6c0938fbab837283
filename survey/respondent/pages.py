"""What the respondent's pages show, for real visits and for the preview alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.functional import SimpleLazyObject

from survey.models import Item, Respondent, Study
from survey.respondent.questions import Card


def origin_of(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"


@dataclass(frozen=True)
class Pages:
    request: HttpRequest
    study: Study
    base: str
    """The address of the first page; the others are below it."""
    run: str = ""
    """It names one person's forms and fields, so that no browser fills in or sends another's."""
    preview: bool = False
    levels: Sequence[tuple[str, bool]] = ()
    """For the preview, each level and whether it is the one shown."""

    def show(self, template: str, status: int = 200, **context: object) -> HttpResponse:
        context |= {"study": self.study, "base": self.base, "run": self.run}
        # Lazy, so that a page without a form sets no cookie.
        token = SimpleLazyObject(lambda: get_token(self.request))
        context |= {"preview": self.preview, "levels": self.levels, "csrf_token": token}
        return HttpResponse(render_to_string(f"survey/{template}.html", context), status=status)

    def to(self, step: str = "") -> HttpResponse:
        return HttpResponseRedirect(self.base + step)

    def aside(self, number: int) -> str:
        """Returns the step that a question page's other buttons lead to, if one was pressed."""
        steps = {"back": f"{number - 1}/", "withdraw": "withdraw/", "next_person": "next/"}
        return steps.get(self.request.POST.get("go", ""), "")

    @property
    def consented(self) -> bool:
        return not self.study.consent or self.request.POST.get("consent") == "yes"

    def welcome(self, notice: str = "") -> HttpResponse:
        sent = self.request.method == "POST"
        return self.show("welcome", notice=notice, sent=sent, consented=self.consented)

    def questions(self, respondent: Respondent, number: int, cards: list[Card]) -> HttpResponse:
        item, kinds = cards[0].item, [prompt.kind for prompt in cards[0].prompts]
        response = self.show(
            "page",
            cards=[(card, card.item, str(card.number)) for card in cards],
            kinds=kinds,
            has_marks=kinds[0].has_marks,
            number=number,
            page_count=len(respondent.pages),
            shown=respondent.shown_count,
            practice=item and item.role == Item.Role.PRACTICE,
            personal=not item,
            problems=[card for card in cards if card.unanswered],
        )
        if any(kind.script for kind in kinds):
            response["Content-Security-Policy"] = "script-src 'self'"  # added to the site's
        return response

    def thanks(self, code: str, excluded: bool) -> HttpResponse:
        study = self.study
        ending = study.completion_code, study.return_url
        if excluded and (study.excluded_code or study.excluded_url):
            ending = study.excluded_code, study.excluded_url
        late = "late" in self.request.GET
        return self._with_code(
            "thanks", code, completion_code=ending[0], return_url=ending[1], late=late
        )

    def next_person(self, code: str, resume: int) -> HttpResponse:
        return self._with_code("next_person", code, resume=resume)

    def withdraw(self, code: str, resume: int = 0) -> HttpResponse:
        """Returns the withdrawal form. `resume` is the page at which its sender can go on."""
        outcome = self.request.GET
        problem = "expired" if "expired" in outcome else ""
        if "unknown" in outcome:
            code, problem = "", "withdraw_unknown"
        return self._with_code(
            "withdraw", code, resume=resume, problem=problem, done="done" in outcome
        )

    def _with_code(self, template: str, code: str, **context: object) -> HttpResponse:
        link = self.study.link(origin_of(self.request))
        return self.show(template, 200, code=code, link=link, **context)
