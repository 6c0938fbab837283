"""Stored studies that are analysed together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.urls import reverse

from analysis.study.item_kinds import KINDS, chosen_kind
from analysis.study.offered import Offer
from analysis.study.pooling.pool import pool, pooled_outputs
from analysis.study.pooling.tables import DATASET_TABLES, stacked
from analysis.study.result_options import Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.results import Results
from analysis.study.stored.loading import dataset_of
from analysis.study.stored.method_cache import outputs_of
from analysis.study.stored.plain_tables import PLAIN_TABLES, PlainTables
from analysis.study.stored.study_kinds import kinds_of, of_kind
from generator.errors import InputError
from survey.models import Study


class PooledStudies:
    """To the templates of results, it is a study whose slug is "one+two".

    Nothing made from it is kept, so a withdrawal from any of the studies leaves no trace here.
    """

    def __init__(self, studies: Sequence[Study], options: Options) -> None:
        self.studies = {study.slug: study for study in studies}
        if empty := [study.slug for study in studies if not study.item_count]:
            raise InputError(f"{empty[0]} has no items yet.")
        self.slug, self.title = "+".join(self.studies), " + ".join(self.studies)
        self.dashboard_url = reverse("admin:study", args=[self.slug])
        own_kinds = list(map(kinds_of, studies))
        self.kinds = [kind for kind in KINDS if all(kind in each for each in own_kinds)]
        kind = chosen_kind(self.kinds, options.kind)
        options = replace(options, kind=kind if any(each[1:] for each in own_kinds) else "")
        self.pool = pool({slug: dataset_of(each, kind=kind) for slug, each in self.studies.items()})
        dataset = self.pool.dataset
        self.simulated, self.methods = dataset.simulated, [*dataset.methods, *dataset.own_methods]
        self.answers_are_counts = dataset.answers_are_counts
        self.offer = Offer.of(dataset, self.methods)
        self.results = Results(
            dataset,
            options,
            lambda part: pooled_outputs(
                outputs_of(each, of_kind(each.main_items, kind), part) for each in studies
            ),
        )

    def rows(self, table: str) -> Iterable[Sequence[object]]:
        if make := (RESULT_TABLES | DATASET_TABLES).get(table):
            return make(self.results)
        lines, options = PLAIN_TABLES[table], self.results.options
        return stacked(
            self.pool, lambda slug: "".join(lines(PlainTables(self.studies[slug], options)))
        )
