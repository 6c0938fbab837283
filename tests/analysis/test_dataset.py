import numpy as np
import pytest

from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.stored.loading import dataset_of
from tests.usual_parts import RESULT_TABLES

# The third respondent is excluded, and the fourth has not finished.
TABLE = np.array([[1, 2, 3], [1, 2, 4], [4, 4, 4], [1, 0, 0]])


@pytest.fixture
def by_hand():
    noise = np.random.default_rng(0).normal(size=60)
    items = [
        RatedItem(f"k={k}", k, noise + 30 * (np.arange(60) % k), 20, {"family": "values"})
        for k in (1, 2, 3)
    ]
    people = Respondents(
        np.array([True, True, True, False]),
        np.array(["", "", "too_fast", ""]),
        np.full(4, "imported"),
        np.zeros(4, int),
    )
    who, item = TABLE.nonzero()
    answers = Answers(who, item, TABLE[who, item], np.zeros(len(who), bool))
    return Dataset(items, list("1234"), people, answers, own_methods={"mine": [1, 2, 3]})


def test_every_table_comes_from_a_dataset_without_a_database(by_hand):
    results = Results(by_hand, Options())
    tables = {name: list(table(results)) for name, table in RESULT_TABLES.items()}
    people = dict(zip(*tables["agreement"][:2], strict=True))
    # Two of three items agree, and chance is (4 + 4 + 1 + 1) / 36.
    assert (people["subset"], people["kappa"]) == ("all", pytest.approx(7 / 13))
    assert results.ks["valleys"] == results.ks["mine"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("flags", "count"),
    [([], 2), (["excluded"], 3), (["unfinished"], 3), (["excluded", "unfinished"], 4)],
)
def test_the_ratings_and_the_results_count_the_same_people(
    study, import_table, export, flags, count
):
    import_table("flat,pair,trio\n1,2,3\n1,2,4\n4,4,4\n1,,\n")
    *_, third, fourth = study.respondents.order_by("pk").values_list("pk", flat=True)
    study.respondents.filter(pk=third).update(excluded="too_fast")
    study.respondents.filter(pk=fourth).update(finished=False)
    flags = [f"--include-{flag}" for flag in flags]
    assert len(export("ratings", *flags)) == count
    assert int(export("agreement", *flags)[0]["respondents"]) == count


def test_a_study_gives_its_items_and_answers(make_study, import_table):
    study = make_study()
    import_table("trio,flat,pair\n3,1,2\n4,1,\n")
    dataset = dataset_of(study)
    assert [(item.name, len(item.values)) for item in dataset.items] == [
        (name, 300) for name in ("flat", "pair", "trio")
    ]
    counts = dataset.ratings(dataset.respondents.counted(Options())).counts
    assert counts.tolist() == [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]
