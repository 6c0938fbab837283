"""The Design tab, and its study file."""

from django.http import HttpRequest, HttpResponse

from generator.families import FAMILIES
from survey import exclusion
from survey.design import corrections, grids
from survey.design.study_file import study_file
from survey.design.untranslated import left_in_english
from survey.models import Study
from survey.researcher.editor import Editor
from survey.researcher.merging_form import fingerprint
from survey.researcher.responses import download


def design_view(request: HttpRequest, study: Study) -> HttpResponse:
    editor = Editor(request, study)
    items = {item.name.strip(): item for item in study.items.defer("data", "picture")}
    english_settings, english_words = left_in_english(study)
    return editor.page(
        "design",
        "Design",
        entries=[
            (entry, fingerprint(entry), [items[at] for at in grids.names_of(entry) if at in items])
            for entry in editor.entries
        ],
        families=[(name, each.__doc__, each.dimensions) for name, each in FAMILIES.items()],
        rules=exclusion.described(study),
        corrections=corrections.by_day(study),
        english_settings=english_settings,
        english_words=english_words,
    )


def study_file_view(request: HttpRequest, study: Study) -> HttpResponse:
    return download(study_file(study), "application/toml", f"{study.slug}.toml")
