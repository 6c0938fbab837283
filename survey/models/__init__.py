from survey.models.bookkeeping import Batch, Cached, FailedLogins, Job, SentForm, random_key
from survey.models.respondents import (
    LABEL,
    SIMULATED_PREFIX,
    Answer,
    Import,
    Respondent,
    random_label,
)
from survey.models.studies import (
    MAX_STARTS,
    Design,
    Item,
    Question,
    Study,
    counts_alone,
    random_revision,
)

__all__ = [
    "LABEL",
    "MAX_STARTS",
    "SIMULATED_PREFIX",
    "Answer",
    "Batch",
    "Cached",
    "Design",
    "FailedLogins",
    "Import",
    "Item",
    "Job",
    "Question",
    "Respondent",
    "SentForm",
    "Study",
    "counts_alone",
    "random_key",
    "random_label",
    "random_revision",
]
