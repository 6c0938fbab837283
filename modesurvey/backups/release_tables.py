"""Which release's tables a database has."""

from collections.abc import Iterable

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from generator.errors import InputError

Migration = tuple[str, str]
# Rebuilt or given up without loss. A session would let a backup's reader log in.
TRANSIENT = {
    "analysis_computed",
    "django_session",
    "survey_batch",
    "survey_cached",
    "survey_job",
    "survey_failedlogins",
    "survey_sentform",
}


class Schema:
    def __init__(self, alias: str = DEFAULT_DB_ALIAS) -> None:
        self.executor = MigrationExecutor(connections[alias])
        self.known: set[Migration] = set(self.executor.loader.graph.nodes)
        self.applied: set[Migration] = set(self.executor.loader.applied_migrations)
        self.refuse_newer(self.applied, "The database")

    def refuse_newer(self, migrations: Iterable[Migration], what: str) -> None:
        if unknown := set(migrations) - self.known:
            raise InputError(
                f"{what} is from a newer release of modesurvey ({'.'.join(min(unknown))} is "
                "unknown here), and was left as it is. Upgrade modesurvey."
            )

    @property
    def is_current(self) -> bool:
        return self.applied == self.known

    def tables(self) -> dict[str, type[Model]]:
        """Returns the tables as they are in the database, which may be behind the code."""
        state = self.executor.loader.project_state(sorted(self.applied))
        return {model._meta.db_table: model for model in state.apps.get_models(True)}
