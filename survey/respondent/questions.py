"""The questions on one page, and the check of what was sent for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from django.core.cache import cache
from django.http import QueryDict
from django.utils.safestring import mark_safe

from survey.models import Respondent, Study
from survey.questions.kinds import ERASED, SKIP, Prompt, Reply, ShownItem
from survey.questions.registry import KINDS
from survey.respondent.dealing import showings
from survey.respondent.visits import by_revision


class Asked(NamedTuple):
    """A stored question in its study's words."""

    pk: int
    kind: str
    text: str
    labels: list[str]


@dataclass
class Card:
    """An item with all that is asked about it, or one question about the respondent."""

    item: ShownItem | None
    number: int
    repeat: bool
    prompts: list[Prompt]

    @property
    def unanswered(self) -> bool:
        return any(prompt.unanswered for prompt in self.prompts)


def asked_in(study: Study) -> list[Asked]:
    return [
        Asked(each.pk, each.kind, each.rules.text(study, each), each.rules.labels(study, each))
        for each in study.questions.all()
    ]


def prompts_of(cards: Iterable[Card]) -> list[Prompt]:
    return [prompt for card in cards for prompt in card.prompts]


def cards_on_page(
    study: Study, respondent: Respondent, page: int, run: str = "", draft: Sequence[str] = ()
) -> list[Card]:
    """Returns a page's questions with the draft's answers chosen, or else the saved ones."""
    cards = _blank_cards(study, respondent, page, run)
    if page <= respondent.pages_saved and not draft:
        _choose_saved(respondent, cards)
    else:
        for prompt, choice in zip(prompts_of(cards), draft, strict=False):
            prompt.choice = choice if prompt.kind.allows(prompt, choice) else ""
    return cards


def _blank_cards(study: Study, respondent: Respondent, page: int, run: str) -> list[Card]:
    questions, counting = by_revision(study, asked_in), study.counting_kind
    skip = study.say("skip") if study.allow_skip else ""

    def prompt(asked: Asked, item: ShownItem | None, number: int) -> Prompt:
        # Fields go by number, since an item's name could give away its recipe, or a check.
        field = f"q{number}_{run}" + (f"_{asked.kind}" if asked.kind != "count" else "")
        is_main = asked.kind == counting
        text = item.question if item and item.question and is_main else asked.text
        return Prompt(KINDS[asked.kind], asked.pk, item, field, text, asked.labels, skip * is_main)

    if not (positions := respondent.pages[page - 1]):
        personal = [each for each in questions if not KINDS[each.kind].is_about_items]
        numbered = enumerate(personal, sum(map(len, respondent.pages)) + 1)
        return [Card(None, at, False, [prompt(each, None, at)]) for at, each in numbered]
    items = _items_at(study, positions)
    questions = [each for each in questions if KINDS[each.kind].is_about_items]
    return [
        Card(items[at], number, repeat, [prompt(each, items[at], number) for each in questions])
        for number, on_page, at, repeat in showings(respondent.pages[:page])
        if on_page == page
    ]


def _choose_saved(respondent: Respondent, cards: list[Card]) -> None:
    answers = respondent.answers.filter(repeat=cards[0].repeat)
    if items := [card.item.pk for card in cards if card.item]:
        answers = answers.filter(item__in=items)
    rows = answers.values_list("question", "item", "value", "marks")
    saved: dict[tuple[int, int | None], Reply] = {
        (question, item): Reply(value, marks) for question, item, value, marks in rows
    }
    for card in cards:
        key = card.item.pk if card.item else None
        replies = [saved.get((each.question_key, key), Reply()) for each in card.prompts]
        is_skipped = not any(reply.value for reply in replies)
        for prompt, reply in zip(card.prompts, replies, strict=True):
            blank = SKIP if prompt.skip and is_skipped else ""
            prompt.choice = prompt.kind.choice_of(prompt, reply) if reply.value else blank


def _items_at(study: Study, positions: list[int]) -> dict[int, ShownItem]:
    keys = {at: f"item:{study.pk}:{study.revision}:{at}" for at in positions}
    if len(found := cache.get_many(keys.values())) < len(keys):
        rows = study.items.filter(position__in=positions)
        for item in rows.defer("data", "recipe"):
            # This leaves nothing to escape, and compresses to half of what base64 does.
            picture = mark_safe("data:image/svg+xml," + quote(item.picture, safe=" =:/,;"))
            drawn = item.axis, item.picture_height, item.look.get("axes") not in {"y", "none"}
            shown = ShownItem(item.pk, item.role, item.question, picture, *drawn)
            found[keys[item.position]] = shown
        cache.set_many(found, None)
    return {at: found[key] for at, key in keys.items()}


def take_choices(study: Study, cards: list[Card], sent: QueryDict) -> bool:
    """Returns whether the page is complete. A blank, as from a stale tab, erases nothing."""
    prompts = prompts_of(cards)
    for card in cards:
        for prompt in card.prompts:
            # A page that has been open since version 0.2 names no run.
            early = sent.get(f"q{card.number}", "") if len(study.kinds) == 1 else ""
            choice = prompt.kind.read(prompt, sent) or early or prompt.choice
            prompt.choice = choice if prompt.kind.allows(prompt, choice) else ""
            is_skipped = study.allow_skip and choice in {"", ERASED}
            prompt.unanswered = not (prompt.is_complete or is_skipped)
        if any(each.skip and each.kind.read(each, sent) == SKIP for each in card.prompts):
            _take_back(card)
    # A page without any choice is what the second tap of a double tap sends.
    if not any(prompt.choice for prompt in prompts):
        for prompt in prompts:
            prompt.unanswered = True
    return not any(prompt.unanswered for prompt in prompts)


def _take_back(card: Card) -> None:
    """Clears a skipped item's other radio buttons, which its respondent cannot do."""
    for prompt in card.prompts:
        if prompt.choice != SKIP and not prompt.reply.marks:
            prompt.choice = ""
