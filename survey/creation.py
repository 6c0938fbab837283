"""From a study file to a stored study."""

import numpy as np
from django.db import transaction

from generator import stimuli
from generator.errors import InputError
from generator.families import Family, Values
from generator.histogram import Histogram, bin_values
from generator.picture import picture
from survey.models import Item, Study
from survey.study_file import ItemSettings, StudyFile


def create_study(file: StudyFile, state: Study.State = Study.State.DRAFT) -> Study:
    _check_free(file.slug)
    study = Study(
        slug=file.slug,
        title=file.settings.title,
        definition=file.text,
        state=state,
        allow_skip=file.settings.allow_skip,
        item_count=len(file.items),
        items_per_page=file.settings.items_per_page,
    )
    # Drawn before the transaction, which would hold up respondents of other studies.
    items = _draw_items(file, study)
    with transaction.atomic():
        _check_free(file.slug)
        study.save()
        Item.objects.bulk_create(items, batch_size=50)
    return study


def _check_free(slug: str) -> None:
    if Study.objects.filter(slug=slug).exists():
        raise InputError(f"A study {slug!r} exists already. Give the new one another --slug.")


def _draw_items(file: StudyFile, study: Study) -> list[Item]:
    drawn = [_draw(settings, recipe) for settings, recipe in file.items]
    heights = [int(histogram.counts.max()) for _, histogram in drawn]
    sharing = study.items_per_page if file.settings.share_y_axis else 1
    items = []
    for index, (settings, recipe) in enumerate(file.items):
        item = Item(study=study, name=settings.name, position=index + 1)
        item.recipe = {"family": settings.family, **recipe.model_dump()}
        first = index - index % sharing
        values, histogram = drawn[index]
        tallest = max(heights[first : first + sharing])
        stimuli.fill(item, values, settings.bins, picture(histogram, tallest))
        items.append(item)
    return items


def _draw(settings: ItemSettings, recipe: Family) -> tuple[Values, Histogram]:
    with np.errstate(all="ignore"):  # binning refuses what overflowed
        values = recipe.draw()
    try:
        return values, bin_values(values, settings.bins)
    except InputError as error:
        raise InputError(f"Item {settings.name!r}: {error}.") from None
