"""Storing a design as a new study, and changing what respondents do not see."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction

from generator.progress import Finish, Progress, unwatched
from survey import lifecycle
from survey.design.asking import store_questions
from survey.design.english import english_of
from survey.design.pictures import make_items
from survey.design.study_file import as_toml, replace_toml, stored_content, stored_toml
from survey.design.validation import CheckedDesign, Content
from survey.models import Design, Study, random_revision
from survey.respondent.decks import decks


def create_study(
    slug: str,
    design: CheckedDesign,
    opened: bool = False,
    members: Iterable[User] = (),
    progress: Progress = unwatched,
    finish: Finish = unwatched,
) -> Study:
    lifecycle.check_slug_is_free(slug)
    study = Study(slug=slug, state=Study.State.OPEN if opened else Study.State.DRAFT)
    apply_design(study, design)
    if opened:
        lifecycle.check_can_open(study)
    # Made before the transaction, which holds up respondents of other studies.
    items, toml = make_items(design, {}, progress), as_toml(design.content)
    with transaction.atomic():
        lifecycle.check_slug_is_free(slug)
        study.save()
        Design.objects.create(study=study, toml=toml)
        store_questions(study, design.settings)
        lifecycle.store_items(study, items)
        study.members.set(members)
        finish(f"The draft is created. Its link will end in {study.get_absolute_url()}")
    return study


def change_unseen(study: Study, settings: Content) -> None:
    """Stores checked settings that respondents see nothing of. None takes one out of the file."""
    before, content = stored_toml(study), stored_content(study) | settings
    toml = as_toml({key: value for key, value in content.items() if value is not None})
    with transaction.atomic():
        replace_toml(study := study.locked(), before, toml)
        # A study that its date has closed stays closed until it is opened again.
        study.state, study.revision = study.status, random_revision()
        for key, value in settings.items():
            setattr(study, key, value)
        study.save()
        lifecycle.close_if_full(study)


def apply_design(study: Study, design: CheckedDesign) -> None:
    settings = design.settings
    for key in {field.name for field in Study._meta.fields} & type(settings).model_fields.keys() - {
        "slug"
    }:
        setattr(study, key, getattr(settings, key))
    study.words, study.options, study.revision = design.words, settings.labels, random_revision()
    study.kinds, study.english = settings.kinds, english_of(design)
    study.item_count = sum(each.recipe.settings.role == "main" for each in design.items)
    shown = [
        deck.shown(study.items_per_respondent, study.repeats)
        for deck in decks(design.listed).values()
    ]
    study.shown_count = max(shown)
    study.fewest_shown = min(shown) if min(shown) < max(shown) else None
