"""Confidence beside disagreement, and the ranking on sure answers."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import pearsonr

from analysis.agreement.ratings import Ratings
from analysis.agreement.sureness import correlation, joint
from analysis.study.confidence.confidence_words import verdict
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.result_options import Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.results import Results
from tests.support import text_of


def crowd(seed, insight, people=12, items=20):
    """Returns counts and confidences, each in shape (people, items) with some blanks."""
    random, shape = np.random.default_rng(seed), (people, items)
    hard = random.random(items)
    guesses = random.integers(1, 4, shape)
    counts = np.where(random.random(shape) < hard, guesses, np.arange(items) % 3 + 1)
    felt = (3 - insight * (hard - 0.5) + random.normal(0, 0.6, shape)).round().clip(1, 4)
    return [each.astype(int) * (random.random(shape) < 0.9) for each in (counts, felt)]


def results_of(counts, confidence):
    people, items = counts.shape
    who, item = np.indices(counts.shape).reshape(2, -1)
    blank, mixed = np.full(people, ""), np.random.default_rng(0).permutation(len(who))
    dataset = Dataset(
        [RatedItem(str(at), at + 1, np.arange(3.0) + at, 3, {}) for at in range(items)],
        ["1", "2", "3"],
        Respondents(blank == "", blank, blank, np.zeros(people, int)),
        Answers(who, item, counts.ravel(), who < 0),
        own_methods={"right": [at % 3 + 1 for at in range(items)], "two": [2] * items},
        methods=[],
        questions={"confidence": list("abcd")},
        others={"confidence": Answers(who[mixed], item[mixed], confidence.ravel()[mixed], who < 0)},
    )
    return Results(dataset, Options())


@pytest.mark.parametrize("seed", range(3))
def test_the_correlation_is_scipys_and_no_narrower(seed):
    counts, confidence = crowd(seed, seed)
    kept = ((counts > 0) & (confidence > 0)).T
    differing = [
        np.mean([a != b for a, b in combinations(own[has], 2)])
        for own, has in zip(counts.T, kept, strict=True)
    ]
    theirs = pearsonr(differing, confidence.T.mean(axis=1, where=kept))
    ours = correlation(Ratings.of_table(joint(counts, confidence, 4), 12), 4)
    low, high = theirs.confidence_interval()
    assert ours.value == pytest.approx(theirs.statistic)
    assert ours.low <= low + 1e-9 and ours.high >= high - 1e-9


def test_pictures_of_one_sample_add_no_evidence():
    table = joint(*crowd(0, 2, items=8), 4)
    once = correlation(Ratings.of_table(table, 12), 4)
    thrice = correlation(Ratings.of_table(np.tile(table, 3), 12, np.tile(range(8), 3)), 4)
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high), abs=0.02)


def test_the_sure_ranking_is_that_of_a_study_without_the_other_answers():
    counts, confidence = crowd(1, 2)
    found = list(RESULT_TABLES["sure_ranking"](results_of(counts, confidence)))
    without = results_of(counts * (confidence >= 3), confidence)
    assert found == list(RESULT_TABLES["ranking"](without))
    assert found != list(RESULT_TABLES["ranking"](results_of(counts, confidence)))


ONE_HARD_ITEM = [
    np.c_[np.arange(12) % 3 + 1, np.full((12, 19), 1)],
    np.tile([1] + [4] * 19, (12, 1)),
]


@pytest.mark.parametrize(
    ("answers", "claim"),
    [
        (crowd(0, 3), "People are less sure where"),
        (crowd(0, -3), "People are more sure where"),
        (crowd(0, 0), "does not show whether"),
        (ONE_HARD_ITEM, "does not show whether"),
        (crowd(0, 3, items=4), "an interval needs 5 samples"),
        (crowd(0, 3, people=2), "needs 3 answers with a confidence"),
        ([crowd(0, 3)[0], np.full((12, 20), 4)], "do not differ in confidence"),
    ],
)
def test_the_sentence_claims_what_the_interval_supports(answers, claim):
    assert claim in verdict(results_of(*answers))


@pytest.mark.further
@pytest.mark.parametrize("settings", ['methods = ["ncdc"]\n', 'answer_type = "categories"\n'])
def test_the_pages_alone_and_pooled(make_study, command, export, admin_client, settings):
    background = 'background = [{ name = "a", question = "A?", choices = ["x", "y"] }]\n'
    make_study(f'ask = ["count", "confidence"]\nrepeats = 1\n{settings}{background}')
    make_study(settings, slug="plain")

    def shown(slug, path="results/confidence/"):
        return text_of(admin_client.get(f"/admin/studies/{slug}/{path}", follow=True))

    assert "No verdict on whether" in shown("small")
    assert "confidence" not in shown("plain").lower()
    for slug in ("small", "plain"):
        command("simulate", slug, "--respondents", 20)
    sure = sum(row["confidence"] in "34" for row in export("responses") if row["role"] == "main")
    assert f"{sure} of the 60 answers" in shown("small")
    assert f"{sure} of the 120 answers" in shown("small+plain")
    assert "background_a=" in shown("small+plain", "results/subgroups/")
    assert shown("small+plain", "background.csv").startswith("respondent,background_a,study")
