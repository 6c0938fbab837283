"""The tables of a study's results. Each yields its header, then its rows."""

from collections.abc import Iterator, Sequence
from itertools import chain

from analysis.agreement.batched import COEFFICIENTS
from analysis.agreement.coefficients import band
from analysis.agreement.resampling import Estimate
from analysis.agreement.threshold import THRESHOLDS
from analysis.study import agreements, quality, ranking, robustness
from analysis.study.raw_tables import Rows
from analysis.study.results import Results


def _titles(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


def _numbers(*estimates: Estimate) -> list[float | None]:
    return [number for each in estimates for number in (each.value, each.low, each.high)]


def _subsets(results: Results) -> Iterator[tuple[str, Sequence[agreements.AgreementRow]]]:
    # `all` comes last, so that a reader that knows no subsets and keeps the last row finds it.
    for subset, found in agreements.subgroups(results):
        yield subset, agreements.rows_of(results, found)
    if (results.people(excluded=True) != results.people()).any():
        found = agreements.by_exclusion(results, excluded=True)
        yield agreements.WITH_EXCLUDED, agreements.rows_of(results, found)
    rows = agreements.pair_rows(results), agreements.mean_rows(results)
    yield agreements.ALL, [*chain(*rows), *agreements.rows_of(results, results.comparison)]


def agreement_table(results: Results) -> Rows:
    yield [
        *("subset", "a", "b", "items", "respondents", "kappa", "alpha"),
        *("kappa_band", "alpha_band", "ties", "undefined_because", "simulated"),
        *(title for title in _titles(*COEFFICIENTS) if title not in {"kappa", "alpha"}),
        *("interval", "left_out", "in_sample"),
    ]
    for subset, rows in _subsets(results):
        for row in rows:
            found, kappa, alpha = row.agreement, row.agreement.kappa, row.agreement.alpha
            yield [
                *(subset, row.a, row.b, found.items, row.respondents, kappa.value, alpha.value),
                *(band(kappa.value), band(alpha.value), row.ties, found.reason),
                *(results.study.simulated, kappa.low, kappa.high, alpha.low, alpha.high),
                *(*_numbers(found.alpha_ordinal), results.options.interval, row.left_out),
                bool({row.a, row.b} & results.in_sample),
            ]


def ranking_table(results: Results) -> Rows:
    measures = _titles("majority", "single_people", "others_majority", "lead_over_person")
    yield ["rank", "method", *measures, "undefined_because", "simulated", "in_sample"]
    simulated = results.study.simulated
    for each in ranking.ranking(results):
        estimates = each.majority, each.person, each.others, each.lead
        reason = next(filter(None, (estimate.reason for estimate in estimates)), "")
        yield [
            each.rank,
            each.key,
            *_numbers(*estimates),
            reason,
            simulated,
            each.key in results.in_sample,
        ]
    typical, blank = results.comparison.typical_person[0].kappa, Estimate(None)
    yield [
        None,
        agreements.PEOPLE,
        *_numbers(blank, blank, typical, blank),
        typical.reason,
        simulated,
        False,
    ]


def differences_table(results: Results) -> Rows:
    yield ["a", "b", *_titles("difference"), "verdict", "undefined_because", "simulated"]
    for each in ranking.differences(results, ranking.ranking(results)):
        about = each.verdict, each.estimate.reason, results.study.simulated
        yield [each.first.key, each.second.key, *_numbers(each.estimate), *about]


def confusion_table(results: Results) -> Rows:
    yield ["method", "majority", "answer", "items", "simulated"]
    for key, matrix in zip(results.ks, results.comparison.confusions.tolist(), strict=True):
        for majority, counts in enumerate(matrix, 1):
            for answer, count in enumerate(counts, 1):
                yield [key, majority, answer, count, results.study.simulated]


def threshold_table(results: Results) -> Rows:
    yield ["kind", "threshold", *_titles("kappa"), "undefined_because", "simulated"]
    tuning, thresholds = results.tuning, THRESHOLDS.tolist()
    rows = [("fixed", *each) for each in zip(thresholds, tuning.curve, strict=True)]
    best = None if tuning.best is None else thresholds[tuning.best]
    for kind, threshold, kappa in [*rows, ("cross_validated", best, tuning.cross_validated)]:
        yield [kind, threshold, *_numbers(kappa), kappa.reason, results.study.simulated]


def robustness_table(results: Results) -> Rows:
    yield ["method", "seed", "items_changed", *_titles("kappa"), "simulated", "ks"]
    for run in robustness.runs(results):
        seed = "exact" if run.seed is None else run.seed
        yield [
            run.key,
            seed,
            len(run.changed),
            *_numbers(run.kappa),
            results.study.simulated,
            run.ks,
        ]


def quality_table(results: Results) -> Rows:
    yield ["measure", "detail", "count", "of", "simulated"]
    for measure, shares in quality.MEASURES.items():
        for share in shares(results):
            yield [measure, share.detail, share.count, share.of, results.study.simulated]


def items_table(results: Results) -> Rows:
    votes = [f"votes_{option}" for option in range(1, len(results.study.options) + 1)]
    yield [
        *("item", "family", "n", "bins", *votes, "majority", "tied", *results.ks),
        *("simulated", "tags", "pairs_agreeing"),
    ]
    for each in results.by_item:
        item = each.item
        yield [
            *(item.name, item.recipe["family"], each.analysis.size, item.bins),
            *(*each.votes, each.majority, each.tied, *each.ks.values()),
            *(results.study.simulated, "; ".join(item.tags), each.pairs_agreeing),
        ]


def choices_table(results: Results) -> Rows:
    yield ["item", "method", "k", "answer", "centers"]
    for each in results.by_item:
        for key, k in each.ks.items():
            pick = each.analysis.picks.get(key)
            yield [each.item.name, key, k, each.as_answer(k), pick and list(pick.centers)]


def metrics_table(results: Results) -> Rows:
    yield ["item", "k", "sc", "ncd", "ncdc", "dip", "dip_p"]
    for item, analysis in zip(results.items, results.analyses, strict=True):
        sweep = analysis.sweep
        for at in sweep.partitions:
            yield [item.name, at.k, at.sc, at.ncd, at.ncdc, sweep.dip, sweep.dip_p]
