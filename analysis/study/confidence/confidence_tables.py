"""The tables on confidence. Each yields its header, then its rows."""

from collections.abc import Iterator, Sequence

from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.study.confidence.sure_answers import sureness_of
from analysis.study.results import Results


def confidence_table(results: Results) -> Iterator[Sequence[object]]:
    found, samples = sureness_of(results), results.dataset.samples.tolist()
    levels = [f"confidence_{level}" for level in range(1, len(found.labels) + 1)]
    yield ["item", "sample", "answers", *levels, "mean_confidence", "disagreement", "simulated"]
    for each, sample in zip(found.by_item, samples, strict=True):
        yield [
            *(each.item.name, sample + 1, each.answers, *each.votes),
            *(each.mean, each.disagreement, results.dataset.simulated),
        ]


def correlation_table(results: Results) -> Iterator[Sequence[object]]:
    found = sureness_of(results)
    r, voted = found.correlation, found.ratings.with_votes(LEAST_VOTES)
    yield [
        *("items", "samples", "respondents", "r", "r_low", "r_high"),
        *("undefined_because", "interval", "simulated"),
    ]
    yield [
        *(voted.items, voted.samples, voted.raters, r.value, r.low, r.high),
        *(r.reason, results.interval, results.dataset.simulated),
    ]
