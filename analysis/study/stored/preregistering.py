"""Drafting, storing and loading a study's preregistration."""

from collections.abc import Callable

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from analysis.models import Preregistration
from analysis.study.dataset import Dataset
from analysis.study.item_kinds import SCATTER
from analysis.study.picks.registries import registry_of
from analysis.study.preregistration.changes import changes
from analysis.study.preregistration.departures import version_of
from analysis.study.preregistration.document import document
from analysis.study.preregistration.record import (
    Facts,
    Frozen,
    FrozenMethod,
    Preregistered,
    sha256,
)
from analysis.study.report.withholding import CODES, Withheld
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.stored.items import rated_items
from generator.errors import InputError
from survey import exclusion
from survey.design import corrections
from survey.design.schema import Ending, Settings
from survey.design.study_file import stored_content
from survey.models import Answer, Respondent, Study

MAX_DOCUMENTS = 20
MAX_NOTES = 20
# These are frozen under another heading, or have no bearing on the answers.
NO_SETTINGS = {*corrections.WORDING, *exclusion.RULES, *CODES} | {
    *("items", "words", "methods", "slug", "max_starts")
}


def documents_of(study: Study) -> list[str]:
    return list(Preregistration.objects.filter(study=study).values_list("document", flat=True))


def why_final(study: Study) -> str:
    """Returns why no new document can be made, or nothing if one can."""
    count = Preregistration.objects.filter(study=study).count()
    if count and any(_real_respondents(study).values()):
        return (
            "This study has had real answers, so its preregistration is final. You can add a note "
            "to it, or preregister a copy of the study and collect new answers there."
        )
    if count >= MAX_DOCUMENTS:
        return f"A study can have {MAX_DOCUMENTS} versions. Preregister a copy of it."
    return ""


def methods_of(dataset: Dataset) -> dict[str, FrozenMethod]:
    in_sample, registry = Results(dataset, Options()).in_sample, registry_of(dataset.kind)
    return {
        key: FrozenMethod(
            label=registry[key].label,
            in_sample=key in in_sample,
            version=version_of(key, dataset.kind),
        )
        for key in dataset.methods
    } | {
        key: FrozenMethod(label=key, in_sample=key in in_sample, picks=" ".join(map(str, ks)))
        for key, ks in dataset.own_methods.items()
    }


def draft(
    study: Study, dataset: Dataset, primary: list[str], sample_size: int, hypothesis: str
) -> str:
    """Returns the document that the study would get now. It holds no code of a panel."""
    hidden = Withheld(study).hidden
    frozen: Frozen = {
        "primary": primary,
        "sample_size": sample_size,
        "hypothesis": hidden(" ".join(hypothesis.split())),
        "kind": dataset.kind,
        **_facts(study, dataset, hidden),
    }
    replaced = [sha256(each) for each in documents_of(study)]
    return document(frozen, study.options, replaced)


@transaction.atomic
def preregister(study: Study, text: str) -> None:
    """Stores a draft of this study, unless the study has moved on since it was made."""
    current = study.locked()
    if cause := why_final(current):
        raise InputError(cause)
    if (
        current.revision != study.revision
        or Preregistered([text]).frozen["respondents"] != _real_respondents(current)
        or any(sha256(each) not in text for each in documents_of(study))
    ):
        raise InputError("The study changed just now. Preview the document again.")
    Preregistration.objects.create(study=study, document=text)


@transaction.atomic
def add_note(study: Study, text: str) -> None:
    if not (stored := Preregistration.objects.filter(study=study.locked()).last()):
        raise InputError("There is no preregistration to add a note to.")
    if len(stored.notes) >= MAX_NOTES:
        raise InputError(f"A preregistration can have {MAX_NOTES} notes.")
    stored.notes.append(f"{timezone.localdate()}: {' '.join(text.split())}")
    stored.save(update_fields=["notes"])


def preregistered(study: Study, dataset: Dataset) -> Preregistered:
    """Returns the record of a study that has one, with what has changed since."""
    stored, hidden = list(Preregistration.objects.filter(study=study)), Withheld(study).hidden
    documents = [each.document for each in stored]
    then, now = Preregistered(documents).frozen, _facts(study, dataset, hidden)
    found = changes(then, now, corrections.corrections_of(study), hidden)
    notes = [hidden(note) for each in stored for note in each.notes]
    return Preregistered(documents, list(found), notes)


def _real_respondents(study: Study) -> dict[str, int]:
    real = study.respondents.exclude(source=Respondent.Source.SIMULATED)
    return {
        "answered": real.filter(Exists(Answer.objects.filter(respondent=OuterRef("pk")))).count(),
        "deleted": study.deleted_respondents,
        "withdrawn": study.withdrawals,
    }


def _facts(study: Study, dataset: Dataset, hidden: Callable[[str], str]) -> Facts:
    content = stored_content(study)
    chosen = {
        key: content.get(key, field.get_default(call_default_factory=True))
        for key, field in Settings.model_fields.items()
        if key not in NO_SETTINGS
    }
    # Without their wording, which is among the words and may be corrected.
    chosen["background"] = [
        f"{each['name']} ({' / '.join(each['choices'])})" for each in chosen["background"]
    ]
    rated = rated_items(study.items.all())
    return {
        "day": timezone.localdate().isoformat(),
        "modesurvey": settings.VERSION,
        "respondents": _real_respondents(study),
        "corrections": len(corrections.corrections_of(study)),
        "exclusion_rules": exclusion.described(study),
        "methods": methods_of(dataset),
        "settings": chosen | {"last_day": study.last_day and study.last_day.isoformat()},
        "words": {
            key: hidden(text)
            for key, text in corrections.recorded(content, study.english)
            if key not in Ending.model_fields
        },
        "items": {
            item.name: {"role": item.role}
            | {key: value for key in ("expected", "tags") if (value := getattr(item, key))}
            | ({"kind": SCATTER} if rated[item.pk].is_scatter else {})
            | ({} if item.chart == "histogram" else {"chart": item.chart})
            | {"values": rated[item.pk].digest, "picture": sha256(item.picture)}
            for item in study.items.defer("data", "recipe")
        },
    }
