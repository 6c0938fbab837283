"""The tables of what is stored, row by row. Each yields its header, then its rows."""

import struct
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from analysis.study.selection import Selection
from survey.models import Item
from survey.respondent.dealing import showings

Rows = Iterator[Sequence[object]]


def stimuli_table(chosen: Selection) -> Rows:
    yield ["item", "value"]
    for item in chosen.shown.only("study", "name", "data").iterator(20):
        yield from ([item.name, value] for [value] in struct.iter_unpack("<d", item.data))


def responses_table(chosen: Selection) -> Rows:
    yield [
        *("respondent", "item", "answer", "date", "finished", "source"),
        *("excluded", "role", "order", "page", "seconds", "quick"),
    ]
    study = chosen.study
    items = {item.pk: item for item in study.items.only("study", "name", "position", "role")}
    people = {person.label: person for person in study.respondents.all()}
    answers = chosen.stored.order_by("respondent__label", "item__position", "repeat")
    rows = answers.values_list("respondent__label", "item", "repeat", "value", "date").iterator()
    for label, own in groupby(rows, key=itemgetter(0)):
        if not (person := people.get(label)):  # started during this export
            continue
        seconds = dict(enumerate(person.seconds, 1))
        places = {
            (each.position, each.repeat): (each.number, each.page, seconds.get(each.page))
            for each in showings(person.pages)
        }
        for _, key, repeat, value, date in own:
            item = items[key]
            yield (
                *(label, item.name, value, date, person.finished, person.source, person.excluded),
                "repeat" if repeat else item.role,
                *places.get((item.position, repeat), (None, None, None)),
                person.quick,
            )


def ratings_table(chosen: Selection) -> Rows:
    yield ["respondent", *(item.name for item in chosen.items)]
    others = chosen.study.items.exclude(role=Item.Role.MAIN).values("pk")
    answers = (
        chosen.stored.filter(repeat=False).exclude(item__in=others).order_by("respondent__label")
    )
    if not chosen.options.unfinished:
        answers = answers.filter(respondent__finished=True)
    if not chosen.options.excluded:
        answers = answers.filter(respondent__excluded="")
    rows = answers.values_list("respondent__label", "item", "value").iterator()
    for label, own in groupby(rows, key=itemgetter(0)):
        given = {item: value for _, item, value in own}
        yield [label, *(given.get(item.pk) for item in chosen.items)]
