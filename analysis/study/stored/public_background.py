"""A stored study's background answers, as far as they may be published."""

from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef

from analysis.study.background.rule_of_five import Combination, publishable
from analysis.study.stored.study_kinds import kinds_of, of_kind
from survey.counting import who_counts
from survey.models import Answer, Question, Study
from survey.questions.background import AboutRespondent, choices_in_tables


def public_background(study: Study) -> dict[str, Combination]:
    """Returns the combinations by label, of those who finished and are not excluded.

    No option changes it, so that two packages cannot be set against each other.
    """
    if not (questions := _questions(study)):
        return {}
    given = study.answers.filter(question__in=questions, item=None)
    values = {
        (who, question): value
        for who, question, value in given.values_list("respondent", "question", "value")
    }
    # Each kind of items has its own subgroups, of those who answered such an item.
    counts = Answer.objects.filter(
        respondent=OuterRef("pk"), question__name=study.counting_kind, value__gt=0, repeat=False
    )
    rated = [
        Exists(counts.filter(item__in=of_kind(study.main_items, kind))) for kind in kinds_of(study)
    ]
    people = study.respondents.filter(**who_counts()).order_by("label")
    listed = list(people.values_list("pk", "label", "source", "imported_in__wave", "level", *rated))
    rows = [
        (tuple(setting), tuple(values.get((key, each.pk)) or 0 for each in questions))
        for key, _, *setting in listed
    ]
    return dict(zip((row[1] for row in listed), publishable(rows), strict=True))


def background_rows(study: Study) -> Iterator[Sequence[str]]:
    questions = _questions(study)
    yield ["respondent", *(each.name for each in questions)]
    labels = [["", *choices_in_tables(each)] for each in questions]
    for label, combination in public_background(study).items():
        yield [label, *(own[option] for own, option in zip(labels, combination, strict=True))]


def _questions(study: Study) -> list[Question]:
    return list(study.questions.filter(kind=AboutRespondent.key))
