"""The rule of five: what the dashboard and the package show of answers about respondents."""

import io
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from analysis.notebook.loaded_study import LoadedStudy
from analysis.notebook.package_reader import read_package
from analysis.study.background.background_groups import background_groups, with_only
from analysis.study.background.rule_of_five import choice_groups, publishable
from analysis.study.dataset import Answers, Background, Dataset, RatedItem, Respondents
from analysis.study.pooling.pool import pool
from analysis.study.report import package
from analysis.study.result_options import Options
from tests.support import package_from, records, text_of

ASKED = """
ask = ["count", "confidence"]
methods = ["ncdc"]
completion_code = "PAY111"
background = [
  { name = "stats", question = "Statistics? PAY111", choices = ["=none", "1", "Expert"] },
  { name = "wave", question = "Which hand?", choices = ["Left", "'-Right"] },
]
"""
# Nine experts are many, but only two of them are left-handed.
CROWD = [(1, 2)] * 8 + [(2, 2)] * 6 + [(3, 2)] * 7 + [(3, 1)] * 2 + [(4, 3)]


def own_table(crowd):
    random = np.random.default_rng(len(crowd))
    lines = ["respondent,item,answer,confidence,background_stats,background_wave"]
    for who, (stats, hand) in enumerate(crowd):
        for item in ("flat", "pair", "trio"):
            count, sure = random.integers([1, 2], [4, 5])
            lines.append(f"p{who},{item},{count},{sure},{stats},{hand}")
    return "\n".join(lines)


def sizes(rows):
    return {
        row["subset"]: int(row["respondents"])
        for row in rows
        if row["subset"].startswith("background_") and row["a"] == "people"
    }


def random_study(random, name):
    people = random.integers(1, 60)
    everyone = np.arange(people)
    respondents = Respondents(
        random.random(people) < 0.9,
        np.where(random.random(people) < 0.1, "too_fast", ""),
        np.full(people, "imported"),
        np.zeros(people, int),
        np.char.add(name, everyone.astype(str)),
        random.choice(["first", "second"], people, p=[0.8, 0.2]),
    )
    counts = random.choice(3, people, p=[0.1, 0.5, 0.4])
    background = [
        Background(key, "", "abcd", random.choice(5, people, p=random.dirichlet([0.5] * 5)))
        for key in "xy"
    ]
    item = RatedItem("item", 1, np.arange(3.0), 3, {})
    answers = Answers(everyone, everyone * 0, counts, everyone < 0)
    return Dataset([item], "12", respondents, answers, methods=[], background=background)


def labels_by_group(dataset):
    labels = dataset.respondents.label
    return {name: set(labels[members]) for name, members in background_groups(dataset)}


def test_no_group_that_is_shown_or_can_be_subtracted_has_under_five():
    random, seen = np.random.default_rng(0), Counter()
    for _ in range(150):
        studies = {name: random_study(random, name) for name in "AB"}
        pooled = labels_by_group(pool(studies).dataset)
        for study in studies.values():
            people, groups = study.respondents, labels_by_group(study)
            usual = people.counted(Options()) & (study.answers.value > 0)
            for question in study.background:
                answered = set(people.label[usual & (question.chosen > 0)])
                own = [groups[name] for name in groups if f"_{question.name}=" in name]
                assert all(len(each) >= 5 for each in own)
                # They part all who answered, so nothing is left over.
                assert sorted(label for each in own for label in each) == (
                    sorted(answered) if len(answered) >= 5 else []
                )
                for name in (name for name in pooled if f"_{question.name}=" in name):
                    whole = [each for each in own if each <= pooled[name]]
                    assert pooled[name] & set(people.label) == set().union(*whole)
            seen.update("joined" if " or " in name else "alone" for name in groups)
    assert min(seen["joined"], seen["alone"]) > 100


def test_what_is_published_is_true_and_shared_by_five_of_a_wave():
    random, kept_in_all = np.random.default_rng(1), 0
    for _ in range(200):
        study = random_study(random, "A")
        usual = study.respondents.counted(Options())
        true = np.transpose([each.chosen[usual] for each in study.background]).tolist()
        settings = list(
            zip(study.respondents.wave[usual], study.answers.value[usual] > 0, strict=True)
        )
        shown = publishable(list(zip(settings, map(tuple, true), strict=True)))
        assert all(row in {(0, 0), tuple(own)} for row, own in zip(shown, true, strict=True))
        for (setting, row), count in Counter(zip(settings, shown, strict=True)).items():
            assert count >= 5 or (row == (0, 0) and count == settings.count(setting))
        kept_in_all += sum(map(any, shown))

        # The package's subgroups are just those that a reader can make from its table.
        public = with_only(study, dict(zip(study.respondents.label[usual], shown, strict=True)))
        assert labels_by_group(replace(study, background=public)) == {
            f"background_{each.name}={label}": set(study.respondents.label[members])
            for each in public
            for option, label in enumerate(each.options, 1)
            if (members := (each.chosen == option) & (study.answers.value > 0)).any()
        }
    assert kept_in_all > 1000


@pytest.mark.parametrize(
    ("counts", "groups"),
    [
        ([5, 5, 0], [[1], [2]]),
        ([30, 20, 1], [[1], [2, 3]]),
        ([30, 3, 2], [[1], [2, 3]]),
        ([9, 0, 1], [[1, 2, 3]]),
    ],
)
def test_rare_choices_are_joined_with_no_more_than_they_need(counts, groups):
    assert choice_groups([np.repeat([1, 2, 3], counts).tolist()], 3) == groups


def test_the_dashboard_and_the_exports(make_study, import_table, export, admin_client):
    study = make_study(ASKED)
    import_table(own_table([*CROWD, (2, 1)]))
    study.respondents.filter(pk=study.respondents.latest("pk").pk).update(excluded="too_fast")
    usual = sizes(export("agreement"))
    assert sum(usual.values()) in {46, 48} and min(usual.values()) >= 5
    assert usual == sizes(export("agreement", "--include-excluded"))
    assert export("background") == export("background", "--include-excluded")
    assert len({row["background_stats"] for row in export("responses")}) == 4
    page = text_of(admin_client.get("/admin/studies/small/results/subgroups/"))
    assert "Which hand?" in page and "background_stats=1 or Prefer not to say" in page
    assert not sizes(records(admin_client.get("/admin/studies/small/items/1/agreement.csv").text))


@pytest.mark.parametrize("together", [2, 3, 5])
def test_no_figure_rests_on_under_five_of_a_subgroup(make_study, import_table, export, together):
    """Five experts are a subgroup, but only some of them met the same item."""
    items = ", ".join(
        f'{{ name = "i{at}", family = "pair", n = 9, separation = 1 }}' for at in range(5)
    )
    make_study(ASKED, f'title = "t"\nitems = [{items}]')
    rows = [f"p{who},i{who * (who >= together)},2,Expert" for who in range(5)]
    table = "\n".join(["respondent,item,answer,background_stats", *rows])
    import_table(table, "--long", "respondent", "item", "answer")
    shown = {row["respondents"] for row in export("agreement") if "Expert" in row["subset"]}
    assert shown == ({"5"} if together == 5 else set())


@pytest.mark.further
def test_the_package_holds_no_more_than_its_table(
    make_study, import_table, export, admin_client, monkeypatch, tmp_path
):
    monkeypatch.setattr(package, "FIGURES", {})
    make_study(ASKED)
    import_table(own_table(CROWD))
    import_table(own_table([(1, 2)] * 2), "--wave", "late")
    assert sizes(export("agreement")) == {
        "background_stats==none": 10,
        "background_stats=Expert": 9,
        "background_stats=1 or Prefer not to say": 7,
        "background_wave=Left or '-Right or Prefer not to say": 26,
    }
    (path := tmp_path / "report.zip").write_bytes(content := package_from(admin_client))
    (archive := zipfile.ZipFile(io.BytesIO(content))).extractall(tmp_path)
    texts = {name: archive.read(name).decode("utf-8", "replace") for name in archive.namelist()}
    table = records(texts["tables/background.csv"])
    assert table == export("background")
    assert Counter((row["background_stats"], row["background_wave"]) for row in table) == {
        ("'=none", "'-Right"): 8,
        ("Expert", "'-Right"): 7,
        ("", ""): 11,
    }
    stated = {"stats==none": 8, "stats=Expert": 7, "wave='-Right": 15}
    stated = {f"background_{name}": size for name, size in stated.items()}
    assert sizes(records(texts["tables/agreement.csv"])) == stated
    assert {name for name in texts if "Prefer not" in texts[name]} == {"dataset.json"}
    assert not any("PAY111" in text for text in texts.values())
    assert "background" not in texts["tables/responses.csv"]
    assert "keep those of 15 of the 26" in texts["methods.txt"]
    done = subprocess.run(
        [sys.executable, tmp_path / "recompute.py"], capture_output=True, text=True
    )
    assert done.returncode == 0 and "\nsure,ncdc,majority," in done.stdout, done.stderr

    loaded = LoadedStudy([read_package(path)], Options())
    assert sizes(loaded.table("agreement").to_dict("records")) == stated
    assert set(loaded.table("background")["background_stats"].dropna()) == {"=none", "Expert"}
    [row] = export("confidence_correlation")
    assert loaded.table("confidence_correlation")["r"][0] == pytest.approx(float(row["r"]))


def test_questions_with_other_choices_are_not_pooled():
    random = np.random.default_rng(2)
    first, second = (random_study(random, name) for name in "AB")
    x, y = second.background
    second = replace(second, background=[x, replace(y, options="dcba")])
    pooled = pool({"A": first, "B": second}).dataset
    assert [each.name for each in pooled.background] == ["x"]
    assert "No subgroups by y, since" in " ".join(pooled.notes)


def test_five_must_share_a_level_too(make_study, import_table, export):
    study = make_study(ASKED)
    import_table(own_table([(1, 1)] * 7))
    assert {row["background_stats"] for row in export("background")} == {"'=none"}
    study.respondents.filter(
        pk__in=list(study.respondents.values_list("pk", flat=True)[:2])
    ).update(level="dots")
    assert Counter(row["background_stats"] for row in export("background")) == {"'=none": 5, "": 2}
