"""Several studies analysed together."""

import re
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from analysis.notebook.frames import frame_of
from analysis.study import quality
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.pooling.pool import pool
from analysis.study.result_options import Options
from analysis.study.results import Results
from generator.errors import InputError
from tests.conftest import SMALL
from tests.support import records, text_of
from tests.usual_parts import RESULT_TABLES, SECTIONS, TABLES

ITEMS, PEOPLE = 12, 8


def whole(prefix="r"):
    """Items come in pairs that show one sample."""
    random = np.random.default_rng(0)
    truth = random.integers(1, 4, ITEMS)
    noisy = lambda *shape: np.where(random.random(shape) < 0.3, random.integers(1, 5, shape), truth)  # noqa: E731
    items = [
        RatedItem(
            f"i{at}",
            at + 1,
            np.arange(5.0) + at // 2,
            10 + at % 2,
            {"family": "values"},
            picture=f"p{at}",
        )
        for at in range(ITEMS)
    ]
    blank, labels = np.full(PEOPLE, ""), np.array([f"{prefix}{at}" for at in range(PEOPLE)])
    people = Respondents(
        blank == "", blank, np.full(PEOPLE, "collected"), np.ones(PEOPLE, int), labels, blank, blank
    )
    who, what = np.indices((PEOPLE, ITEMS)).reshape(2, -1)
    answers = Answers(who, what, noisy(PEOPLE, ITEMS).ravel(), who < 0)
    own = {name: noisy(ITEMS).tolist() for name in ("mine", "yours")}
    return Dataset(items, [*"1234"], people, answers, own_methods=own, methods=[], page_count=1)


def part(dataset, people=range(PEOPLE), items=range(ITEMS)):
    given, people, items = dataset.answers, list(people), list(items)
    kept = np.isin(given.respondent, people) & np.isin(given.item, items)
    return replace(
        dataset,
        items=[dataset.items[at] for at in items],
        respondents=Respondents(
            *(getattr(dataset.respondents, each.name)[people] for each in fields(Respondents))
        ),
        answers=Answers(
            np.searchsorted(people, given.respondent[kept]),
            np.searchsorted(items, given.item[kept]),
            given.value[kept],
            given.repeat[kept],
        ),
        own_methods={key: [ks[at] for at in items] for key, ks in dataset.own_methods.items()},
    )


def table(dataset, name, interval):
    results = Results(dataset, Options(interval=interval))
    results.ks = dict(dataset.own_methods)
    return frame_of(RESULT_TABLES[name](results))


@pytest.mark.parametrize(
    ("halves", "interval"),
    [
        ([{"people": range(3)}, {"people": range(3, PEOPLE)}], "both"),
        ([{"items": range(1, ITEMS, 2)}, {"items": range(0, ITEMS, 2)}], "both"),
        pytest.param(
            [{"items": range(5, ITEMS)}, {"items": range(5)}], "items", marks=pytest.mark.further
        ),
    ],
)
def test_two_halves_give_the_figures_of_the_whole(halves, interval):
    a, b = (part(whole(), **each) for each in halves)
    pooled = pool({"a": a, "b": b}).dataset
    pd.testing.assert_frame_equal(*(table(each, "ranking", interval) for each in (pooled, whole())))
    found, expected, alone = (
        table(each, "agreement", interval).set_index("subset") for each in (pooled, whole(), b)
    )
    pd.testing.assert_frame_equal(found.loc[["all"]], expected.loc[["all"]])
    limits = ["kappa", "kappa_low", "kappa_high"]
    assert np.allclose(found.loc["study=b", limits], alone.loc["all", limits][:3], equal_nan=True)


def test_values_make_the_sample_and_the_picture_makes_the_item():
    a, b = part(whole(), items=[0, 2, 4]), part(whole("s"), items=[0, 2, 4])
    same, redrawn, other = b.items
    items = [
        replace(same, name="renamed", values=same.values[::-1], tags=["new"]),
        replace(redrawn, picture="taller"),
        replace(other, values=other.values + 0.5),
    ]
    pooled = pool({"a": a, "b": replace(b, items=items, own_methods={})}).dataset
    assert [item.name for item in pooled.items] == ["i0", "i2 (a)", "i4 (a)", "i2 (b)", "i4 (b)"]
    assert pooled.samples.tolist() == [0, 1, 2, 1, 3] and pooled.items[0].tags == ["new"]
    assert np.bincount(pooled.answers.item).tolist() == [2 * PEOPLE] + [PEOPLE] * 4
    assert not pooled.own_methods and "mine, yours" in pooled.notes[1]
    assert pooled.notes[0].endswith("in another picture: 1 item.")


def test_nobody_reaches_a_page_that_their_study_lacks():
    long = whole("s")
    long = replace(
        long, page_count=2, respondents=replace(long.respondents, pages_saved=np.full(PEOPLE, 2))
    )
    results = Results(pool({"a": whole(), "b": long}).dataset, Options())
    assert [share.of for share in quality.dropout(results)] == [2 * PEOPLE, PEOPLE]


@pytest.mark.parametrize(
    ("both", "second", "cause"),
    [
        ({}, {"simulated": True}, "only the respondents of b are simulated"),
        ({}, {"options": [*"12345"]}, "4 or more in a, and 5 or more in b"),
        ({}, {"answers_are_counts": False}, "only the answers of a are counts"),
        ({"answers_are_counts": False}, {"options": [*"1243"]}, "1, 2, 4, 3 in b"),
        ({}, {"respondents": whole().respondents}, "a and b hold the same answers"),
    ],
)
def test_studies_that_do_not_fit_are_refused(both, second, cause):
    with pytest.raises(InputError, match=cause):
        pool({"a": replace(whole(), **both), "b": replace(whole("s"), **both, **second)})


@pytest.mark.further
def test_only_those_who_may_see_every_study_see_the_pool(
    make_study, admin_client, django_user_model
):
    for slug in "ab":
        study = make_study('methods = ["ncdc"]\n', slug=slug)
    assert "2 studies together" in text_of(admin_client.get("/admin/studies/a+b/results/quality/"))
    study.members.add(django_user_model.objects.create_user("other"))
    for path in ("a+b/", "a+b/responses.csv", "a+b/items/1/", "a+none/", "a+a/"):
        assert admin_client.get(f"/admin/studies/{path}").status_code == 404
    assert "Tick two" in text_of(admin_client.get("/admin/together/?go&study=a&study=b"))


@pytest.mark.further
def test_the_dashboard_has_every_page_and_table(make_study, import_table, admin_client, command):
    rows = ["1,2,3", "1,2,3", "1,3,3", "2,2,3", "1,1,4", "1,2,2", "4,2,3"]
    for slug, own in [("a", rows[:3]), ("b", rows[3:]), ("whole", rows)]:
        make_study('methods = ["sc_plus", "valleys"]\n', SMALL.replace("trio", "=trio"), slug)
        import_table("\n".join(["flat,pair,'=trio", *own]), slug=slug)
    address = admin_client.get("/admin/together/?go&study=b&study=a").url
    pages = [address, address + "items/3/", *(f"{address}results/{key}/" for key in SECTIONS)]
    links = {
        link
        for page in pages
        for link in re.findall(
            r'(?:href|src)="(/admin/(?:studies|together)/[^"]*)"', admin_client.get(page).text
        )
    }
    assert len(links) > 30 and all(admin_client.get(link).status_code == 200 for link in links)
    for name in TABLES:
        found, expected = (
            records(admin_client.get(f"/admin/studies/{slug}/{name}.csv").text)
            for slug in ("a+b", "whole")
        )
        found = [row for row in found if not row.get("subset", "").startswith("study=")]
        for row in found + expected:
            for title in ("respondent", "study", "wave"):
                row.pop(title, None)
        assert sorted(map(str, found)) == sorted(map(str, expected)), name

    make_study(slug="trial")
    command("simulate", "trial", "--respondents", 3)
    assert "of trial are simulated" in text_of(admin_client.get("/admin/studies/a+trial/"))
    assert admin_client.get("/admin/studies/a+trial/items.csv").status_code == 409
