"""The tables of results. Each yields its header, then its rows."""

from collections.abc import Callable, Iterator, Sequence

from analysis.agreement.coefficients import alpha_band, band
from analysis.agreement.resampling import Estimate
from analysis.agreement.threshold import THRESHOLDS
from analysis.study import agreement_rows, quality, ranking, robustness
from analysis.study.confidence.confidence_tables import confidence_table, correlation_table
from analysis.study.confidence.sure_answers import SURE, sureness_of
from analysis.study.curves.curve_tables import curves_table, turning_points_table
from analysis.study.levels.level_tables import level_differences_table, levels_table
from analysis.study.marks.split_tables import RAND, SPLIT_TABLES, rand_cells
from analysis.study.results import Results
from generator.factors import Level

Rows = Iterator[Sequence[object]]


def _titles(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


def _numbers(*estimates: Estimate) -> list[float | None]:
    return [number for each in estimates for number in (each.value, each.low, each.high)]


def _subsets(results: Results) -> Iterator[tuple[str, Sequence[agreement_rows.AgreementRow]]]:
    rows = agreement_rows.rows_of(results, results.comparison)
    rows += agreement_rows.mean_rows(results) + agreement_rows.pair_rows(results)
    yield agreement_rows.ALL, rows
    for subset, found in agreement_rows.subgroups(results):
        yield subset, agreement_rows.rows_of(results, found)
    if "confidence" in results.dataset.questions:
        sure = sureness_of(results).on_sure
        yield SURE, agreement_rows.rows_of(sure, sure.comparison) + agreement_rows.mean_rows(sure)
    if (results.people(excluded=True) != results.people()).any():
        found = agreement_rows.by_exclusion(results, excluded=True)
        yield agreement_rows.WITH_EXCLUDED, agreement_rows.rows_of(results, found)


def agreement_table(results: Results) -> Rows:
    yield [
        *("subset", "a", "b", "items", "respondents", *_titles("kappa", "alpha", "alpha_ordinal")),
        *("kappa_band", "alpha_band", "ties", "undefined_because", "simulated"),
        *("interval", "left_out", "in_sample", "samples", *_titles("raw_agreement", "ac1"), "note"),
    ]
    for subset, rows in _subsets(results):
        for row in rows:
            found = row.agreement
            yield [
                *(subset, row.a, row.b, found.items, row.respondents, *_numbers(*found.estimates)),
                "undefined" if found.kappa.value is None else band(found.kappa),
                "undefined" if found.alpha.value is None else alpha_band(found.alpha),
                *(row.ties, found.reason),
                *(results.dataset.simulated, results.interval, row.left_out),
                bool({row.a, row.b} & results.in_sample),
                *(found.samples, *_numbers(found.raw_agreement, found.ac1), " ".join(found.notes)),
            ]


def ranking_table(results: Results, with_splits: bool = True) -> Rows:
    indices = rand_cells(results) if with_splits else {}
    measures = _titles("majority", "single_people", "others_majority", "lead_over_person")
    yield [
        *("rank", "method", *measures, "undefined_because", "simulated", "in_sample"),
        *("simultaneous_low", "simultaneous_high", "verdict"),
        *(RAND if indices else []),
    ]
    simulated = results.dataset.simulated
    for each in ranking.ranking(results):
        lead, among_all = each.lead.gap
        estimates = each.majority, each.person, each.others, lead
        reasons = [*(estimate.reason for estimate in estimates), each.lead.reason]
        yield [
            *(each.rank, each.key, *_numbers(*estimates), next(filter(None, reasons), "")),
            *(simulated, each.key in results.in_sample),
            *(among_all.low, among_all.high, each.lead.word),
            *indices.get(each.key, []),
        ]
    typical, blank = results.comparison.typical_person[0].kappa, Estimate(None)
    yield [
        *(None, agreement_rows.PEOPLE, *_numbers(blank, blank, typical, blank), typical.reason),
        *(simulated, False, None, None, None),
        *indices.get(agreement_rows.PEOPLE, []),
    ]


def sure_ranking_table(results: Results) -> Rows:
    """It has no Rand index, which would be that of all answers."""
    return ranking_table(sureness_of(results).on_sure, with_splits=False)


def differences_table(results: Results) -> Rows:
    yield [
        *("a", "b", *_titles("difference"), "verdict", "undefined_because", "simulated"),
        *("simultaneous_low", "simultaneous_high"),
    ]
    for each in ranking.differences(results, ranking.ranking(results)):
        verdict, (alone, among_all) = each.verdict, each.verdict.gap
        yield [
            *(each.first.key, each.second.key, *_numbers(alone), verdict.word),
            *(verdict.reason or alone.reason, results.dataset.simulated),
            *(among_all.low, among_all.high),
        ]


def confusion_table(results: Results) -> Rows:
    yield ["method", "majority", "answer", "items", "simulated"]
    for key, matrix in zip(results.ks, results.comparison.confusions.tolist(), strict=True):
        for majority, counts in enumerate(matrix, 1):
            for answer, count in enumerate(counts, 1):
                yield [key, majority, answer, count, results.dataset.simulated]


def threshold_table(results: Results) -> Rows:
    yield ["kind", "threshold", *_titles("kappa"), "undefined_because", "simulated"]
    tuning, thresholds = results.tuning, THRESHOLDS.tolist()
    rows = [("fixed", *each) for each in zip(thresholds, tuning.curve, strict=True)]
    best = None if tuning.best is None else thresholds[tuning.best]
    for kind, threshold, kappa in [*rows, ("cross_validated", best, tuning.cross_validated)]:
        yield [kind, threshold, *_numbers(kappa), kappa.reason, results.dataset.simulated]


def robustness_table(results: Results) -> Rows:
    yield [
        "method",
        "seed",
        "items_changed",
        *_titles("kappa"),
        "simulated",
        "ks",
        "undefined_because",
    ]
    for run in robustness.runs(results):
        seed = "exact" if run.seed is None else run.seed
        yield [
            run.key,
            seed,
            len(run.changed),
            *_numbers(run.kappa),
            results.dataset.simulated,
            run.ks,
            run.kappa.reason,
        ]


def quality_table(results: Results) -> Rows:
    yield ["measure", "detail", "count", "of", "simulated"]
    for measure, shares in quality.MEASURES.items():
        for share in shares(results):
            yield [measure, share.detail, share.count, share.of, results.dataset.simulated]


def parameter_columns(results: Results) -> dict[str, list[Level | None]]:
    """Returns the factors that `items` adds, under titles that no method of the study has."""
    return {
        name + " (parameter)" * (name in results.ks): levels
        for name, levels in results.factors.items()
        if name not in {"family", "n", "bins"}
    }


def items_table(results: Results) -> Rows:
    parameters = parameter_columns(results)
    votes = [f"votes_{option}" for option in range(1, len(results.dataset.options) + 1)]
    yield [
        *("item", "family", "n", "bins", *votes, "majority", "tied", *results.ks),
        *("simulated", "tags", "pairs_agreeing", "sample", *parameters),
    ]
    samples = results.dataset.samples.tolist()
    for each, sample, *levels in zip(results.by_item, samples, *parameters.values(), strict=True):
        item = each.item
        yield [
            *(item.name, item.recipe["family"], len(item.values)),
            item.bins or None,
            *(*each.votes, each.majority, each.tied, *each.ks.values()),
            *(results.dataset.simulated, "; ".join(item.tags), each.pairs_agreeing, sample + 1),
            *levels,
        ]


def choices_table(results: Results) -> Rows:
    yield ["item", "method", "k", "answer", "centers"]
    for each in results.by_item:
        for key, k in each.ks.items():
            pick, clusters = each.analysis.picks.get(key), each.analysis.clusters.get(key)
            # A scatter plot's are x and y by turns.
            flat = clusters and [number for center in clusters.centers for number in center]
            yield [each.item.name, key, k, each.as_answer(k), list(pick.centers) if pick else flat]


def metrics_table(results: Results) -> Rows:
    yield ["item", "k", "sc", "ncd", "ncdc", "dip", "dip_p", "unrounded_dip_p"]
    for item, analysis in zip(results.items, results.analyses, strict=True):
        dips = analysis.sweep.dip, analysis.sweep.dip_p, analysis.unrounded_dip_p
        for at in analysis.sweep.partitions:
            yield [item.name, at.k, at.sc, at.ncd, at.ncdc, *dips]


RESULT_TABLES: dict[str, Callable[[Results], Rows]] = {
    "agreement": agreement_table,
    "ranking": ranking_table,
    "differences": differences_table,
    "confusion": confusion_table,
    "threshold": threshold_table,
    "robustness": robustness_table,
    "quality": quality_table,
    "curves": curves_table,
    "turning_points": turning_points_table,
    "confidence": confidence_table,
    "confidence_correlation": correlation_table,
    "sure_ranking": sure_ranking_table,
    **SPLIT_TABLES,
    "levels": levels_table,
    "level_differences": level_differences_table,
    "items": items_table,
    "choices": choices_table,
    "metrics": metrics_table,
}
