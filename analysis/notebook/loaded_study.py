"""What `load_study` returns."""

import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from analysis.notebook.display import Summarised
from analysis.notebook.frames import frame_of, read_frame
from analysis.notebook.package_background import background_frame
from analysis.notebook.source import KEPT_TABLES, Source
from analysis.notebook.tuning import Function, Grid, Tuned, picks_of, tuned_on
from analysis.study.findings import findings, items_and_samples
from analysis.study.marks.split_words import split_headline
from analysis.study.offered import Offer
from analysis.study.picks import method_runs
from analysis.study.picks.method_names import checked_name
from analysis.study.picks.method_runs import Outputs
from analysis.study.pooling.pool import pool, pooled_outputs
from analysis.study.pooling.tables import DATASET_TABLES, stacked
from analysis.study.preregistration.departures import departures
from analysis.study.preregistration.primary import primary_findings
from analysis.study.ranking import ranking
from analysis.study.result_options import Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.results import Results
from generator.errors import InputError
from generator.files.writing import write_rows

TABLE_NAMES = dict.fromkeys([*RESULT_TABLES, *KEPT_TABLES, *DATASET_TABLES])


class LoadedStudy(Summarised):
    """A study, or several pooled, as it was when loaded. The methods run on first use."""

    def __init__(self, sources: Sequence[Source], options: Options) -> None:
        self._sources: dict[str, Source] = {}
        for number, source in enumerate(sources, 1):
            is_taken = source.slug in self._sources
            self._sources[source.slug + f" ({number})" * is_taken] = source
        parts = {name: each.dataset for name, each in self._sources.items()}
        self._pool = pool(parts) if sources[1:] else None
        self._dataset = self._pool.dataset if self._pool else sources[0].dataset
        self._results = Results(self._dataset, options, self._outputs)
        self._known: dict[str, dict[str, Outputs]] = {}
        self.title = " + ".join(parts) if self._pool else sources[0].title

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return list(Offer.of(self._dataset, self._methods).among(TABLE_NAMES))

    def table(self, name: str) -> pd.DataFrame:
        """Returns one of the tables that `modesurvey export` writes, as a DataFrame."""
        if name not in self.tables:
            cause = Offer.of(self._dataset, self._methods).why_not(name)
            cause = cause or f"choose from {', '.join(self.tables)}"
            raise InputError(f"There is no table {name!r} here: {cause}.")
        _warn(each.caveats[name] for each in self._sources.values() if name in each.caveats)
        if name in RESULT_TABLES:
            _warn(self._results.failures.values())
            return self._with_columns(name, frame_of(RESULT_TABLES[name](self._results)))
        if name not in KEPT_TABLES or (self._pool and name in DATASET_TABLES):
            return self._with_columns(name, frame_of(DATASET_TABLES[name](self._results)))
        read = background_frame if name == "background" else read_frame
        if not self._pool:
            [source] = self._sources.values()
            return self._with_columns(name, read(source.tables[name]))
        rows = stacked(self._pool, lambda study: self._sources[study].tables[name])
        write_rows(text := io.StringIO(), rows)
        return self._with_columns(name, read(text.getvalue()))

    def findings(self) -> list[str]:
        """Returns the sentences that open the dashboard's Findings."""
        results = self._results
        return [
            *primary_findings(results),
            *departures(results),
            *["Everything else is exploratory."] * bool(results.dataset.preregistered),
            *findings(results, ranking(results)),
            *split_headline(results),
        ]

    def compare(self, functions: Mapping[str, Function], table: str = "ranking") -> pd.DataFrame:
        """Returns `ranking`, or another table of results, with these functions as methods too.

        Each takes a sample's sorted values, and returns a number of states or the breaks. For a
        scatter plot it takes the n × 2 points, and returns a number or each point's label. What
        `tune` returned is in-sample, and so not ranked, if it was tuned on any of these samples.
        """
        if not isinstance(functions, Mapping):
            raise InputError('Give each function a name, as in compare({"mine": function}).')
        self._check_can_run(functions.values())
        named = {
            checked_name(str(name), self._dataset.kind): each for name, each in functions.items()
        }
        offer = Offer.of(self._dataset, [*self._methods, *named])
        if table not in (tables := offer.among(RESULT_TABLES)):
            cause = offer.why_not(table) or f"choose from {', '.join(tables)}"
            raise InputError(f"There is no table {table!r} to compare them in: {cause}.")
        dataset, samples = self._dataset, {item.sample_digest for item in self._dataset.items}
        tuned = {
            key for key, each in named.items() if isinstance(each, Tuned) and each.samples & samples
        }
        picks = {key: picks_of(key, each, dataset) for key, each in named.items()}
        breaks = {key: own for key, own in dataset.own_breaks.items() if key not in picks}
        for key, own in picks.items():
            if not any(each.is_only_a_count for each in own):
                breaks[key] = [[] if each.breaks is None else each.breaks.tolist() for each in own]
        dataset = replace(
            dataset,
            own_breaks=breaks,
            own_methods={**dataset.own_methods}
            | {key: [each.k for each in own] for key, own in picks.items()},
            tuned_methods=set(dataset.tuned_methods) - named.keys() | tuned,
        )
        results = Results(dataset, self._results.options, self._outputs)
        _warn(results.failures.values())
        return self._with_columns(table, frame_of(RESULT_TABLES[table](results)))

    def tune(self, function: Function, grid: Grid) -> Tuned:
        """Returns the best setting of `function(values, **setting)`, and its held-out κ.

        `grid` has the values to try for each keyword, as for scikit-learn's `GridSearchCV`.
        """
        self._check_can_run([function])
        return tuned_on(self._results, function, grid)

    def summary(self) -> tuple[str, list[tuple[str, str]]]:
        dataset, results = self._dataset, self._results
        kind = "Simulated respondents" if dataset.simulated else "Respondents"
        people = f"{results.ratings.raters:,} counted, of {len(dataset.respondents.label):,}."
        items = items_and_samples(len(dataset.items), len(set(dataset.samples)))
        return self.title, [
            ("Items", f"{items}. {results.options.kind_note}" if results.options.kind else items),
            (kind, f"{people} {results.options.note}".strip()),
            ("Answers", ", ".join(dataset.options)),
            ("Methods", ", ".join(self._methods) or "none"),
            ("Tables", ", ".join(self.tables)),
            *(("Note", note) for note in dataset.notes),
        ]

    @property
    def notes(self) -> list[str]:
        """Sentences on what the study lacks here."""
        return list(self._dataset.notes)

    @property
    def _methods(self) -> list[str]:
        return [*self._dataset.methods, *self._dataset.own_methods]

    def _check_can_run(self, functions: Iterable[object]) -> None:
        if not self._dataset.answers_are_counts:
            raise InputError("These answers are not counts, so no method can be set against them.")
        for each in functions:
            if not callable(each):
                raise InputError(
                    f"A method is a function of the values, and not {type(each).__name__}."
                )

    def _outputs(self, part: str) -> dict[str, Outputs]:
        """Returns all of the part, and keeps it, so that each comparison runs only what is new."""
        if part not in self._known:
            stored = (each.known.get(part, {}) for each in self._sources.values())
            self._known[part] = pooled_outputs(stored)
        return method_runs.complete_all(self._dataset, part, self._known[part])

    def _with_columns(self, name: str, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(**self._results.options.added_columns(name))


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
