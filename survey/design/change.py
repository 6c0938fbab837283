"""Storing a changed design, while disturbing as few respondents as it allows."""

from django.db import transaction

from generator.errors import InputError, counted
from generator.progress import Finish, Progress, unwatched
from survey import exclusion, lifecycle
from survey.design import corrections, study_file
from survey.design.asking import store_questions
from survey.design.creation import apply_design
from survey.design.pictures import make_items
from survey.design.validation import CheckedDesign, Content
from survey.models import Design, Item, Study
from survey.questions.registry import KINDS

RULES_FIXED = (
    "The exclusion rules and attention checks were fixed when the study opened. "
    "Change them in a copy."
)
DEALING = (
    "items_per_page",
    "order",
    "items_per_respondent",
    "between",
    "each_sample_once",
    "repeats",
)


class Change:
    """A change from the `old` content to a design."""

    def __init__(self, study: Study, old: Content, design: CheckedDesign) -> None:
        self.study, self.old, self.design = study, old, design
        is_correction = corrections.frozen_part(old) == corrections.frozen_part(design.content)
        self.makes_items = not is_correction or study.items.count() != len(design.items)
        if self.makes_items:
            self._check(study)

    def _check(self, study: Study) -> None:
        if frozen := lifecycle.why_frozen(study):
            raise InputError(frozen)
        if study.state == Study.State.DRAFT:
            return
        settings = [each.recipe.settings for each in self.design.items]
        if all(each.role != "main" for each in settings):
            raise InputError("A study that has been opened needs a main item.")
        expected = sorted(each.expected or 0 for each in settings if each.role == "check")
        if expected != sorted(filter(None, exclusion.checks_of(study).values())) or any(
            getattr(study, rule) != getattr(self.design.settings, rule) for rule in exclusion.RULES
        ):
            raise InputError(RULES_FIXED)

    def store(self, finish: Finish, progress: Progress = unwatched) -> None:
        """Stores the design, and tells `finish` the side effects, each after a space."""
        before = study_file.stored_toml(self.study)
        if study_file.stored_content(self.study) != self.old:
            raise InputError(study_file.CHANGED_ELSEWHERE)
        # Made before the transaction, which holds up respondents.
        items = None
        if self.makes_items:
            stored = self.study.items.values_list("bars_digest", "picture", "axis")
            # Marks need the place of the axis, which earlier releases did not store.
            has_marks = any(KINDS[kind].has_marks for kind in self.design.settings.kinds)
            known = {digest: (svg, axis) for digest, svg, axis in stored if axis or not has_marks}
            items = make_items(self.design, known, progress)
        toml, effects = study_file.as_toml(self.design.content), ""
        with transaction.atomic():
            study = self.study.locked()
            study_file.replace_toml(study, before, toml)
            if items is None and self.design.content == self.old:
                finish(effects)
                return
            if items is None and self._correct(study):
                effects = (
                    " The correction is listed with its day, here and in the methods paragraph."
                )
            elif items is not None and (restarted := self._replace_items(study, items)):
                effects = f" {counted(restarted, 'respondent')} on the first page must start again."
            study.state = study.status  # one that its date has closed stays closed
            was_open = study.state == Study.State.OPEN
            apply_design(study, self.design)
            study.save()
            store_questions(study, self.design.settings)
            lifecycle.close_if_full(study)
            if was_open and study.status != Study.State.OPEN:
                effects += " The study has reached its limit, and is closed."
            finish(effects)

    def _correct(self, study: Study) -> list[corrections.Correction]:
        """Returns the corrections that it recorded."""
        for item, drawn in zip(study.items.only("question"), self.design.items, strict=True):
            if item.question != (question := drawn.recipe.settings.question):
                Item.objects.filter(pk=item.pk).update(question=question)
        if study.simulated or not study.answers.exists():
            return []
        made = corrections.between(self.old, self.design.content, study.english)
        Design.objects.filter(study=study).update(
            corrections=corrections.corrections_of(study) + made
        )
        return made

    def _replace_items(self, study: Study, items: list[Item]) -> int:
        """Returns how many must start again."""
        list(study.respondents.select_for_update().only("pk"))  # waits for a page being saved
        self._check(study)
        stored, restarted = list(study.items.only("role", "level", "sample", "bars_digest")), 0
        if _pictures(stored) == _pictures(items) and self._keeps_the_terms(study):
            for earlier, item in zip(stored, items, strict=True):
                item.pk = earlier.pk  # a page on its way refers to it
        else:
            restarted = study.respondents.count()
            study.respondents.all().delete()  # none has answered
            study.starts, study.burst_starts, study.tally = 0, 0, None
            Design.objects.filter(study=study).update(corrections=[])  # their answers are gone
        study.batches.all().delete()  # their answers go with the items
        study.items.only("pk").delete()
        lifecycle.store_items(study, items)
        return restarted

    def _keeps_the_terms(self, study: Study) -> bool:
        """Returns whether the pages and options stay, and people need be told nothing new."""
        new = self.design.settings
        return (
            all(getattr(study, key) == getattr(new, key) for key in DEALING)
            and study.options == new.labels
            and study.kinds == new.kinds
            and self.old.get("background") == self.design.content.get("background")
            and bool(study.consent or not new.consent)
            and (study.record_seconds or not new.record_seconds)
        )


def _pictures(items: list[Item]) -> list[tuple[object, ...]]:
    return [(item.role, item.level, item.sample, item.bars_digest) for item in items]
