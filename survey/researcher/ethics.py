"""The ethics sheet: what a study stores, sets and shows, from its real settings."""

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from survey import exclusion
from survey.models import (
    Batch,
    Cached,
    Design,
    FailedLogins,
    Import,
    Item,
    Job,
    Question,
    SentForm,
    Study,
)
from survey.questions.registry import KINDS
from survey.researcher.responses import page
from survey.respondent.bookmark import COOKIE, YEAR
from survey.respondent.dealing import page_count
from survey.respondent.stopwatch import MAX_SECONDS, QUICK_SECONDS_PER_ITEM
from survey.respondent.words import WORDS_BY_PLACE

NOT_USED = "Empty in this study."
MARKS = "The places that were marked on the picture, as values on its axis."
DAY = 24 * 60 * 60


def respondents_fields(study: Study) -> dict[str, dict[str, str]]:
    """Returns each column's meaning. A test fails for a new column until it is explained here."""
    seconds = f"For each page, the seconds spent on it in all, up to {MAX_SECONDS}."
    seen_with = (
        "Until the respondent finishes, the newest row number at their start or last saved page. "
        "It tells drop-outs from those under way without a clock."
    )
    rules, noun = exclusion.described(study), study.noun
    kinds = [KINDS[key] for key in dict.fromkeys(study.kinds)]
    values = "; or ".join(kind.stored for kind in kinds)
    return {
        "survey_respondent": {
            "id": "A row number. It follows the order of arrival, and is never exported.",
            "study_id": "The study.",
            "batch": "For imported or simulated answers, a random number while they are stored.",
            "label": "A random label, the respondent’s only name in exports.",
            "source": "Collected here, imported or simulated.",
            "imported_in_id": "For imported answers, the import that they came with.",
            "cookie_digest": f"A one-way hash of the cookie “{COOKIE}”.",
            "withdrawal_digest": "A one-way hash of the withdrawal code.",
            "pages": f"Which {noun}s were dealt to the respondent, and in which order.",
            "level": f"Which level of {study.between} they met." if study.between else NOT_USED,
            "pages_saved": "How many pages were sent.",
            "saves": "How often any page was sent. It tells when results must be computed anew.",
            "seconds": seconds if study.record_seconds else NOT_USED,
            "seen_with": seen_with if study.is_balanced else NOT_USED,
            "finished": "Whether the last page was sent.",
            "quick": f"Whether they took under {QUICK_SECONDS_PER_ITEM} second per {noun}.",
            "excluded": "Which rules exclude them, by their saved pages." if rules else NOT_USED,
        },
        "survey_answer": {
            "id": "A row number. It follows the order of saving, and is never exported.",
            "respondent_id": "The respondent.",
            "question_id": "The question.",
            "item_id": f"The {noun}" + (", if it is about one." if study.has_background else "."),
            "value": values[0].upper()
            + values[1:]
            + (", or empty if skipped." if study.allow_skip else "."),
            "marks": MARKS if any(kind.has_marks for kind in kinds) else NOT_USED,
            "repeat": f"Whether the {noun} was being shown for the second time.",
            "date": "The day (UTC) on which it was stored, without a time.",
        },
    }


def other_tables() -> list[tuple[str, str, list[str]]]:
    """Returns the purpose, name and columns of each table that is not about one respondent."""
    purposes: dict[type[Model], str] = {
        Study: (
            "The study’s settings; its counts of starts, withdrawals, deletions and answers; and "
            "hashes of the latest withdrawal forms, which lead to no one"
        ),
        Design: "Its study file, and each correction since the first answer, with its day",
        Item: "Its pictures, with their values",
        Question: "What it asks",
        Import: "The day and wave of each import; neither the file nor its name",
        apps.get_model("analysis.Computed"): "What the methods make of its items",
        apps.get_model(
            "analysis.OwnMethod"
        ): "The picks of researchers’ own methods, and which were tuned",
        apps.get_model("analysis.Preregistration"): (
            "Its preregistration, with the day and the number of respondents until then, and "
            "researchers’ notes on it"
        ),
        Cached: "Its latest results and report, which are deleted with any of its answers",
        Job: "Researchers’ long work; until an import ends, its answers",
        Batch: "Imports and simulations that are being stored",
        Study.members.through: "Its researchers",
        User: "Researchers’ accounts",
        FailedLogins: "Recent failed logins, under a hash of the username",
        SentForm: "Hashes of researchers’ recent forms, so that a double click counts once",
        apps.get_model("sessions.Session"): "Researchers’ logins",
        apps.get_model("admin.LogEntry"): "Changes to researchers’ accounts under earlier releases",
    }
    return [
        (purpose, model._meta.db_table, [str(field.column) for field in model._meta.fields])
        for model, purpose in purposes.items()
    ]


def cookies() -> list[tuple[str, str, str]]:
    """Returns each cookie's name, its holder and purpose, and its lifetime."""
    return [
        (
            settings.CSRF_COOKIE_NAME,
            "Everyone. A random value that protects forms from other sites.",
            f"{(settings.CSRF_COOKIE_AGE or 0) // DAY} days",
        ),
        (
            COOKIE,
            "Respondents, once they start. A value for this study alone that keeps their place, "
            "the moment of starting, and the choices on a page that is not yet saved. The server "
            "stores none of these.",
            f"{YEAR // DAY} days",
        ),
        (
            settings.SESSION_COOKIE_NAME,
            "Researchers only. Keeps them logged in.",
            f"{settings.SESSION_COOKIE_AGE // DAY} days",
        ),
    ]


def _words_shown(study: Study) -> list[tuple[str, list[str]]]:
    in_use, pages = study.words_in_use, page_count(study)
    shown: dict[str, list[str]] = {}
    for place, words in WORDS_BY_PLACE.items():
        for key, word in words.items():
            if key in in_use:
                text = study.say(key, page=1, pages=pages, number=word.number)
                shown.setdefault(place, []).append(text)
    return list(shown.items())


def ethics_view(request: HttpRequest, study: Study) -> HttpResponse:
    return page(
        request,
        "researcher/ethics",
        "Ethics sheet",
        study,
        today=timezone.localdate(),
        engine=connection.display_name,
        backup_days=settings.BACKUP_DAYS,
        members=study.members.filter(is_active=True).order_by("username"),
        rules=exclusion.described(study),
        fields={table: own.items() for table, own in respondents_fields(study).items()}.items(),
        other_tables=other_tables(),
        cookies=cookies(),
        background=[
            (each.text, each.rules.labels(study, each))
            for each in study.questions.all()
            if not each.rules.is_about_items
        ],
        words=_words_shown(study),
        items=study.items.defer("data", "picture", "recipe"),
    )
