"""Adding simulated respondents to a study, for trying the dashboard."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain
from random import Random

import numpy as np
from django.db import transaction

from generator.errors import InputError, counted
from generator.progress import Finish, Progress, unwatched, watched
from survey import bulk, exclusion
from survey.models import Study
from survey.respondent import balance
from survey.respondent.dealing import Pages, deal, next_level, page_count, showings
from survey.respondent.decks import decks_of
from survey.viewing import view


def simulate(
    study: Study,
    respondents: int,
    seed: int = 0,
    dropout: float = 0,
    progress: Progress = unwatched,
    finish: Finish = unwatched,
) -> None:
    if respondents < 1 or seed < 0 or not 0 <= dropout <= 1:
        raise InputError(
            "--respondents must be 1 or more, --seed 0 or more, and --dropout from 0 to 1."
        )
    bulk.check_size(respondents, respondents * study.shown_count * len(study.kinds))
    bulk.check_has_no_real(study)
    people = _people(study, respondents, seed, dropout, progress)  # a batch would expire meanwhile
    with bulk.new_batch(study) as batch:
        if batch.study.revision != study.revision:
            raise InputError(bulk.CHANGED)
        bulk.fill(batch, people, True, progress)
        with transaction.atomic():
            bulk.publish(batch, study.locked(), None)
            finish(f"Added {counted(respondents, 'simulated respondent')} to {study}.")


def _people(
    study: Study, respondents: int, seed: int, dropout: float, progress: Progress
) -> list[bulk.Person]:
    # A second run adds new respondents, not copies of the first run's.
    earlier = study.respondents.count()
    visits = list(_visits(study, respondents, dropout, Random(f"{seed} {earlier}"), progress))
    shown = [list(chain(*pages)) for _, pages, _ in visits]
    viewing = view(study, shown, np.random.default_rng([seed, earlier]))
    replies = {
        each: iter(each.rules.simulate(viewing, each.rules.labels(study, each)))
        for each in study.questions.all()
    }
    checks, counting, people = exclusion.checks_of(study), study.counting_kind, []
    for level, pages, saved in visits:
        person = bulk.Person({}, finished=saved == len(pages), pages=pages, pages_saved=saved)
        person.level = level
        places = [(at, repeat, page <= saved) for _, page, at, repeat in showings(pages)]
        for question, given in replies.items():
            own = places if question.rules.is_about_items else [(0, False, person.finished)]
            for (at, repeat, is_saved), reply in zip(own, given, strict=False):
                if is_saved:
                    person.add((question.name, at, repeat), reply, counting)
        person.excluded = exclusion.reasons_so_far(study, checks, person.answers, person.repeats)
        people.append(person)
    return people


def _visits(
    study: Study, count: int, dropout: float, random: Random, progress: Progress
) -> Iterator[tuple[str, Pages, int]]:
    """Yields each one's level, pages and how many are saved. They come one after the other."""
    decks, load = decks_of(study), balance.Load(balance.count_finished(study))
    leaving = set(random.sample(range(count), round(count * dropout)))
    far = balance.far(study, page_count(study))
    # What those who left hold, since each of the latest overtakers started.
    held: deque[balance.Tally] = deque([Counter()])
    for arrival in watched(range(count), "Dealing the items", progress):
        level = next_level(decks, load, random)
        pages = deal(study, decks[level], load, random)
        saved = random.randrange(len(pages)) if arrival in leaving else len(pages)
        yield level, pages, saved
        if not study.is_balanced:
            continue
        if saved >= min(far, len(pages)):
            held.append(Counter())
            if len(held) > balance.OVERTAKERS:
                load.under_way.subtract(held.popleft())
        for tally in [held[-1], load.under_way] if arrival in leaving else [load.finished]:
            tally.update(balance.covered(study, level, pages))
