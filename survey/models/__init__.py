from survey.models.bookkeeping import Batch, Cached, FailedLogins, Job, SentForm, random_key
from survey.models.studies import (
    LABEL,
    MAX_STARTS,
    SIMULATED_PREFIX,
    Answer,
    Design,
    Import,
    Item,
    Respondent,
    Study,
    random_label,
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
    "Respondent",
    "SentForm",
    "Study",
    "random_key",
    "random_label",
    "random_revision",
]
