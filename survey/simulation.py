"""Simulated respondents, for trying the dashboard. They are no evidence about people.

Each blurs the histogram by a personal amount and counts the peaks that stand out. None uses a
method under study.
"""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain
from random import Random

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from generator.errors import InputError, counted
from generator.histogram import bin_values
from generator.progress import Finish, Progress, unwatched, watched
from generator.stimuli import values_of
from survey import bulk, exclusion
from survey.models import Study
from survey.respondent import balance
from survey.respondent.dealing import Pages, deal, deck_of

BLURS = np.geomspace(0.02, 0.12, 12)  # as shares of the histogram's width
VALLEY = 0.7  # as a share of the lower peak beside it
SLIP_RATE = 0.04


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
    bulk.check_size(respondents, respondents * study.shown_count)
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
    shown = np.array([list(chain(*pages)) for pages, _ in visits])
    answers = simulated_answers(study, shown, np.random.default_rng([seed, earlier]))

    checks, people = exclusion.checks_of(study), []
    for (pages, saved), values in zip(visits, answers.tolist(), strict=True):
        person = bulk.Person({}, finished=saved == len(pages), pages=pages, pages_saved=saved)
        for position, value in zip(chain(*pages[:saved]), values, strict=False):
            (person.repeats if position in person.answers else person.answers)[position] = value
        person.excluded = exclusion.reasons_so_far(study, checks, person.answers, person.repeats)
        people.append(person)
    return people


def _visits(
    study: Study, count: int, dropout: float, random: Random, progress: Progress
) -> Iterator[tuple[Pages, int]]:
    """Yields each one's pages and how many are saved. They come in turn, as `balance` expects."""
    deck, load = deck_of(study), balance.count_finished(study)
    leaving = set(random.sample(range(count), round(count * dropout)))
    under_way: deque[Counter[int]] = deque([Counter()])
    for arrival in watched(range(count), "Dealing the items", progress):
        pages = deal(study, deck, load, random)
        yield pages, random.randrange(len(pages)) if arrival in leaving else len(pages)
        if not study.items_per_respondent:
            continue
        load.update(dealt := set(chain(*pages)))
        if arrival in leaving:
            under_way[-1].update(dealt)
        else:
            under_way.append(Counter())
            if len(under_way) > balance.OVERTAKERS:
                load.subtract(under_way.popleft())


def simulated_answers(
    study: Study, shown: NDArray[np.intp], random: np.random.Generator
) -> NDArray[np.intp]:
    """Returns the answers to `shown`, which has a row of positions for each respondent."""
    highest, items = len(study.options), study.items.defer("picture")
    seen = np.empty((len(BLURS), len(items) + 1), dtype=np.intp)
    for item in items:
        counts = bin_values(values_of(item), item.bins).counts
        seen[:, item.position] = item.expected or [_peaks(counts, blur) for blur in BLURS]
    habit = random.normal(len(BLURS) / 2, 2, (len(shown), 1))
    blur = (habit + random.normal(0, 1, shown.shape)).clip(0, len(BLURS) - 1).astype(int)
    slips = random.integers(1, highest + 1, shown.shape)
    slipped = random.random(shown.shape) < SLIP_RATE
    return np.where(slipped, slips, np.minimum(seen[blur, shown], highest))


def _peaks(counts: NDArray[np.intp], blur: float) -> int:
    places = np.arange(len(counts)) / len(counts)
    heights = np.exp(-0.5 * ((places[:, None] - places) / blur) ** 2) @ counts
    heights = np.maximum(heights, 0.1 * heights.max())  # stray values are no cluster
    peaks, top, bottom = 1, 0.0, 0.0
    for height in heights:
        if 0 < bottom < VALLEY * min(top, height):
            peaks, top, bottom = peaks + 1, height, height
        elif height > top:
            top = bottom = height
        else:
            bottom = min(bottom, height)
    return peaks
